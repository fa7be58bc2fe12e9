/** Attached files in the window: fetched with the key, and never given a type that a browser would run. */
import { type Signal, signal } from "@preact/signals";
import { isImage } from "../../core/attachments.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { Attachment } from "../../core/wire.ts";
import { request } from "../connection/api.ts";

export type Shown = Omit<Attachment, "id">;

export interface Content {
  /** An image's object URL, or a text's text. */
  value?: string;
  problem?: string;
}

/** How many contents are kept for the next look. */
const KEPT = 100;

/** The file that is open beside the thread. */
export const viewed: Signal<Shown | null> = signal(null);

const contents = new Map<string, Signal<Content>>();

async function fetchBlob(file: Shown): Promise<Blob> {
  const bytes = await (await request(`blobs/${file.sha256}`)).arrayBuffer();
  return new Blob([bytes], { type: isImage(file) ? file.media_type : "application/octet-stream" });
}

/** A file's content, which is empty until it has been fetched. */
export function contentOf(file: Shown): Content {
  const known = contents.get(file.sha256);
  if (known) return known.value;
  const content = signal<Content>({});
  contents.set(file.sha256, content);
  const [oldest] = contents;
  if (oldest && contents.size > KEPT) {
    URL.revokeObjectURL(oldest[1].peek().value ?? "");
    contents.delete(oldest[0]);
  }
  fetchBlob(file).then(async (blob) => {
    content.value = { value: isImage(file) ? URL.createObjectURL(blob) : await blob.text() };
  }).catch((error) => {
    content.value = { problem: messageOf(error) };
    if (!hasCode(error, "not_found")) setTimeout(() => contents.delete(file.sha256), 1_000);
  });
  return content.value;
}

export async function download(file: Shown): Promise<void> {
  const href = URL.createObjectURL(await fetchBlob(file));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
