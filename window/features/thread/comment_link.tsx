import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { pathOf } from "../../../core/attachments.ts";
import type { Comment } from "../../../core/requests.ts";
import { isOn, placeText } from "../../../core/review/comments.ts";
import type { Attachment, SentComment } from "../../../core/wire.ts";
import { attempt } from "../../basics/overlays.ts";
import { call } from "../../state/connection/api.ts";
import { viewed } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { readThread } from "../../state/threads/editors.ts";
import { currentReading } from "../../state/threads/open_thread.ts";

/** Where a comment is, as a way to go there. */
export function CommentLink(
  { editor, comment }: { editor: Editor; comment: Comment & Partial<SentComment> },
): VNode {
  async function find(): Promise<Attachment | undefined> {
    const { id } = editor;
    if (editor.isOnSnapshot(comment)) {
      return (await call("GET /threads/:id/files/:file", { id, file: comment.sha256 })).file;
    }
    if (!editor.fileOf(comment)) await readThread(id, { only: [comment.message_id ?? []].flat() });
    return editor.fileOf(comment)?.file;
  }
  async function show(): Promise<void> {
    // In the open file it takes the focus at once, so that the next key is already the comment's.
    const file = isOn(comment, viewed.peek() ?? {}) ? undefined : await find();
    if (currentReading()?.editor !== editor) return;
    batch(() => {
      if (file && viewed.peek()?.id !== file.id) viewed.value = file;
      editor.unsent.comments.wanted.value = comment;
    });
  }
  const { file } = editor.fileOf(comment) ?? {};
  return (
    <button type="button" class="link clip" onClick={() => attempt(show)}>
      {placeText(comment.path ?? comment.file ?? (file ? pathOf(file) : "An earlier file"), comment)}
    </button>
  );
}
