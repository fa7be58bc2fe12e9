import { type Signal, signal } from "@preact/signals";
import type { Attachment } from "../../../core/wire.ts";

/** An attachment, or a file of a draft, which has no id yet. */
export type Shown = Omit<Attachment, "id"> & { id?: string };

/** The file that is open beside the thread. */
export const viewed: Signal<Shown | null> = signal(null);
