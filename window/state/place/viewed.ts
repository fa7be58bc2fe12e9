import { type Signal, signal } from "@preact/signals";
import type { Attachment } from "../../../core/wire.ts";

/** An attachment, or a file of a draft, which has no id yet. */
export type Shown = Omit<Attachment, "id"> & { id?: string };

/** The file that is open beside the thread. */
export const viewed: Signal<Shown | null> = signal(null);

/** The open file, if the address led to it, as after a reload or Forward. It then shows as it was left. */
export const returnedTo: Signal<Shown | null> = signal(null);

/** What the address calls a file. A snapshot's id is its hash, so a draft's file needs more than that. */
export function keyOf({ id, sha256 }: Shown): string {
  return id ?? `draft-${sha256}`;
}
