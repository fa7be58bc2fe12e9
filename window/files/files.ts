/** Attached files in the window: fetched with the key, and never given a type that a browser would run. */
import { type Signal, signal } from "@preact/signals";
import { isImage } from "../../core/attachments.ts";
import { messageOf } from "../../core/errors.ts";
import type { Attachment } from "../../core/wire.ts";
import { getBytes } from "../connection/api.ts";

export type Shown = Omit<Attachment, "id">;

export interface Content {
  /** An image's object URL, or a text's text. */
  value?: string;
  problem?: string;
}

/** The file that is open beside the thread. */
export const viewed: Signal<Shown | null> = signal(null);

/** The files that the open thread has shown, by their hash. Each is fetched once. */
const contents = new Map<string, { file: Shown; content: Signal<Content> }>();

async function fetchBlob(file: Shown): Promise<Blob> {
  const type = isImage(file) ? file.media_type : "application/octet-stream";
  return new Blob([await getBytes(`blobs/${file.sha256}`)], { type });
}

async function load(file: Shown, content: Signal<Content>): Promise<void> {
  try {
    const blob = await fetchBlob(file);
    if (contents.get(file.sha256)?.content !== content) return;
    content.value = { value: isImage(file) ? URL.createObjectURL(blob) : await blob.text() };
  } catch (error) {
    content.value = { problem: messageOf(error) };
  }
}

/** A file's content, which is empty until it has been fetched. */
export function contentOf(file: Shown): Content {
  const known = contents.get(file.sha256);
  if (known) return known.content.value;
  const content = signal<Content>({});
  contents.set(file.sha256, { file, content });
  void load(file, content);
  return content.value;
}

export function retryContents(): void {
  for (const { file, content } of contents.values()) {
    if (!content.peek().problem) continue;
    content.value = {};
    void load(file, content);
  }
}

export function forgetContents(): void {
  for (const { file, content } of contents.values()) {
    if (isImage(file)) URL.revokeObjectURL(content.peek().value ?? "");
  }
  contents.clear();
}

export async function download(file: Shown): Promise<void> {
  const href = URL.createObjectURL(await fetchBlob(file));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
