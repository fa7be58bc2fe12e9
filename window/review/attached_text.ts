/** An attached text with what its thread knows of it: the comments on it, and its earlier version. */
import { computed, type Signal, signal } from "@preact/signals";
import { structuredPatch } from "diff";
import { pathOf } from "../../core/attachments.ts";
import { messageOf } from "../../core/errors.ts";
import { type FileDiff, fileDiffOf } from "../../core/review/diff.ts";
import { guidedDiff, readGuide } from "../../core/review/guide.ts";
import type { AgentMessage, FileHistory } from "../../core/wire.ts";
import { call } from "../connection/api.ts";
import type { Shown } from "../files/files.ts";
import type { Editor } from "../thread/editor.ts";
import { readThread } from "../thread/editors.ts";
import { FileComments, type Target } from "./file_comments.ts";
import { Review } from "./review.ts";
import { ViewedFiles } from "./viewed_files.ts";

/** Milliseconds. Two long texts that share little take quadratic time to compare. */
const COMPARE_TIME = 1_000;

function targetOf({ sha256, id }: Shown): Target {
  return { sha256, attachment_id: id };
}

export class AttachedText {
  readonly history: Signal<FileHistory> = signal({ earlier: null, comments: [] });
  readonly problem: Signal<string | null> = signal(null);
  /** The agent's message that has it. The person's own files have none, and take no comments. */
  readonly message?: AgentMessage;
  readonly #sent = computed(() => this.history.value.comments);

  constructor(readonly file: Shown, readonly editor?: Editor) {
    this.message = editor?.agentMessages.peek().find(({ attachments }) =>
      attachments.some(({ id }) => id === file.id)
    );
  }

  async readHistory(): Promise<void> {
    const { editor, message, file } = this;
    if (!editor || !message || !file.id) return;
    try {
      const { earlier } = this.history.value = await call("GET /threads/:id/files/:file", {
        id: editor.id,
        file: file.id,
      });
      this.problem.value = null;
      // A comment on a line that was removed is on the earlier version, whose message the composer then needs.
      if (earlier && !editor.fileOf(targetOf(earlier))) {
        await readThread(editor.id, { only: [message.message_id, earlier.message_id] });
      }
    } catch (error) {
      this.problem.value = `Comments that were sent may be missing here. ${messageOf(error)}`;
    }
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
