import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { pathOf } from "../../../core/attachments.ts";
import type { Comment } from "../../../core/requests.ts";
import { placeText } from "../../../core/review/comments.ts";
import type { SentComment } from "../../../core/wire.ts";
import { attempt } from "../../basics/overlays.ts";
import { viewed } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { readThread } from "../../state/threads/editors.ts";

/** Where a comment is, as a way to go there. */
export function CommentLink(
  { editor, comment }: { editor: Editor; comment: Comment & Partial<SentComment> },
): VNode {
  async function show(): Promise<void> {
    if (!editor.fileOf(comment)) await readThread(editor.id, { only: [comment.message_id ?? []].flat() });
    const { file } = editor.fileOf(comment) ?? {};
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
