import { checkAttachmentCount, checkAttachmentSize } from "../../core/limits.ts";
import type { Blob as Stored } from "../../core/wire.ts";
import { request } from "../connection/api.ts";
import type { Editor } from "../thread/editor.ts";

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
