/** An attached text with what its thread knows of it: the comments on it, and its earlier version. */
import { computed } from "@preact/signals";
import { structuredPatch } from "diff";
import { pathOf } from "../../../core/attachments.ts";
import { type FileDiff, fileDiffOf } from "../../../core/review/diff.ts";
import { guidedDiff, readGuide } from "../../../core/review/guide.ts";
import type { AgentMessage, FileHistory } from "../../../core/wire.ts";
import { FileComments, type Target } from "../../parts/lines/file_comments.ts";
import { call } from "../../state/connection/api.ts";
import { Fetched } from "../../state/connection/fetched.ts";
import type { Shown } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { readThread } from "../../state/threads/editors.ts";
import { Review } from "./review.ts";
import { ViewedFiles } from "./viewed_files.ts";

/** Milliseconds. Two long texts that share little take quadratic time to compare. */
const COMPARE_TIME = 1_000;

function targetOf({ sha256, id }: Shown): Target {
  return { sha256, attachment_id: id };
}

export class AttachedText {
  readonly history: Fetched<FileHistory | null> = new Fetched(() => this.#readHistory());
  /** The agent's message that has it. The person's own files have none, and take no comments. */
  readonly message?: AgentMessage;
  readonly #sent = computed(() => this.history.last.value?.comments ?? []);

  constructor(readonly file: Shown, readonly editor?: Editor) {
    this.message = editor?.agentMessages.peek().find(({ attachments }) =>
      attachments.some(({ id }) => id === file.id)
    );
  }

  async #readHistory(): Promise<FileHistory | null> {
    const { editor, message, file } = this;
    if (!editor || !message || !file.id) return null;
    const history = await call("GET /threads/:id/files/:file", {
      id: editor.id,
      file: file.id,
    });
    const { earlier } = history;
    // A comment on a line that was removed is on the earlier version, whose message the composer then needs.
    if (earlier && !editor.fileOf(targetOf(earlier))) {
      await readThread(editor.id, { only: [message.message_id, earlier.message_id] });
    }
    return history;
  }

  comments(targets: FileComments["targets"] = { new: targetOf(this.file) }): FileComments | undefined {
    return this.message && this.editor && new FileComments(this.editor.unsent.comments, this.#sent, targets);
  }

  review(files: FileDiff[]): Review {
    const { file, message, editor } = this;
    const guide = message && guidedDiff(message.attachments)?.id === file.id ? message.body : "";
    const commentsOn = ({ path }: FileDiff): FileComments | undefined =>
      this.comments({
        old: { ...targetOf(file), path, side: "old" },
        new: { ...targetOf(file), path, side: "new" },
      });
    return new Review(
      readGuide(guide, files).chapters,
      commentsOn,
      editor && new ViewedFiles(editor.id, file.sha256),
    );
  }

  /** Undefined when the two differ too much to compare in time. */
  changesSince(earlier: Shown, before: string, after: string): Review | undefined {
    const path = pathOf(this.file);
    const patch = structuredPatch(path, path, before, after, "", "", {
      timeout: COMPARE_TIME,
      stripTrailingCr: true,
    });
    const comments = this.comments({ old: targetOf(earlier), new: targetOf(this.file) });
    return patch && new Review([{ title: "", text: "", files: [fileDiffOf(patch)] }], () => comments);
  }
}
