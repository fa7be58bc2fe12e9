/** Attached files in the window: fetched with the key, and never given a type that a browser would run. */
import { type Signal, signal } from "@preact/signals";
import { isImage } from "../../core/attachments.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import { checkAttachmentCount, checkAttachmentSize } from "../../core/limits.ts";
import type { Attachment, Blob as Stored } from "../../core/wire.ts";
import { request } from "./api.ts";
import type { Editor } from "./editor.ts";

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

/** Uploads files and adds them to the reply. A Send waits for that. */
export function attachFiles(editor: Editor, files: File[]): Promise<void> {
  const { draft } = editor;
  checkAttachmentCount(draft.value.peek().attachments.length + files.length);
  for (const { name, size } of files) checkAttachmentSize(`“${name}”`, size);
  const done = Promise.all(files.map(async (file) => {
    const stored: Stored = await (await request("blobs", file)).json();
    const { text, attachments } = draft.value.peek();
    if (attachments.some(({ sha256 }) => sha256 === stored.sha256)) return;
    draft.edit({ text, attachments: [...attachments, { ...stored, name: file.name }] });
  })).then(() => {});
  editor.uploads.add(done);
  return done.finally(() => editor.uploads.delete(done));
}
