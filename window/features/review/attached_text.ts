/** An attached text or a snapshot, with what its thread knows of it: the comments on it, and its earlier versions. */
import { computed, type ReadonlySignal } from "@preact/signals";
import { isReply } from "../../../core/posts.ts";
import { isOn } from "../../../core/review/comments.ts";
import { type FileDiff, parseDiff } from "../../../core/review/diff.ts";
import { isSnapshot } from "../../../core/review/snapshot.ts";
import type { AgentMessage, FileHistory } from "../../../core/wire.ts";
import { type Earlier, FileComments, type Target } from "../../parts/lines/file_comments.ts";
import type { WholeText } from "../../parts/lines/unfolding.ts";
import { call } from "../../state/connection/api.ts";
import { Fetched } from "../../state/connection/fetched.ts";
import type { Shown } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { readThread } from "../../state/threads/editors.ts";

export function targetOf({ sha256, id }: Shown): Target {
  return { sha256, attachment_id: id };
}

/** The path under which an earlier comment shows in this version. */
export function pathNow({ now, was }: Earlier): string | undefined {
  return (now ?? was).path;
}

export class AttachedText {
  /** `since` is what has changed since the reviewed version, if there is one. */
  readonly history: Fetched<FileHistory & { since?: FileDiff[] } | null> = new Fetched(() =>
    this.#readHistory()
  );
  /** The agent's message that has it. A snapshot has none. */
  readonly message?: AgentMessage;
  /** The person's own files take no comments. */
  readonly #owner?: Editor;
  /** Whether it has to wait for its history, which says how it opens. Most first rounds can be told without asking. */
  readonly mayBeLaterRound: boolean;

  readonly #sent = computed(() =>
    this.history.last.value?.comments.filter((each) => isOn(each, this.file)) ?? []
  );

  readonly carried: ReadonlySignal<Earlier[]> = computed(() =>
    this.history.last.value?.carried.map(({ text, lines, now, is_changed, ...was }) => (
      { text, lines, was, now: now ? { ...targetOf(this.file), ...now } : undefined, isChanged: is_changed }
    )) ?? []
  );

  constructor(readonly file: Shown, readonly editor?: Editor) {
    this.message = editor?.agentMessages.peek().find(({ attachments }) =>
      attachments.some(({ id }) => id === file.id)
    );
    this.#owner = this.message || isSnapshot(file) ? editor : undefined;
    const { folds = [], messages = [] } = this.#owner?.thread.peek() ?? {};
    this.mayBeLaterRound = folds.length > 0 ||
      messages.some((each) => isReply(each) && Boolean(each.comments?.length || each.answers.length));
  }

  async #readHistory(): Promise<FileHistory & { since?: FileDiff[] } | null> {
    const [editor, known] = [this.#owner, this.history.last.peek()];
    if (!editor) return null;
    const at = { id: editor.id, file: this.file.id! };
    const history = await call("GET /threads/:id/files/:file", at);
    const { file, earlier, reviewed } = history;
    // A comment on a line that was removed is on an earlier version, whose message the composer then needs.
    const ids = [file, earlier, reviewed].flatMap((each) => each && !isSnapshot(each) ? each.message_id : []);
    if (ids.some((id) => !editor.post(id))) await readThread(editor.id, { only: ids });
    if (!reviewed) return history;
    if (reviewed.id === known?.reviewed?.id) return { ...history, since: known.since };
    const { diff } = await call("GET /threads/:id/files/:file/since", at);
    return { ...history, since: diff ? parseDiff(diff) : [] };
  }

  /** `path` names a file of a diff. */
  comments(
    targets: FileComments["targets"] = { new: targetOf(this.file) },
    path?: string,
  ): FileComments | undefined {
    const carried = computed(() => this.carried.value.filter((each) => pathNow(each) === path));
    return this.#owner && new FileComments(this.#owner.unsent.comments, targets, this.#sent, carried);
  }

  /** Of one of its files, if it is a diff. */
  wholeText({ path, status, added, hunks }: FileDiff): WholeText | undefined {
    const [editor, { last, failure }] = [this.#owner, this.history];
    if (!editor || status === "deleted" || (status === "added" && !hunks.length)) return undefined;
    const at = { id: editor.id, file: this.file.id!, query: { path } };
    return {
      isKept: () =>
        status === "added" || (last.value?.whole_paths.includes(path) ?? (failure.value ? false : undefined)),
      read: async () => (await call("GET /threads/:id/files/:file/text", at)).text,
      lineCount: status === "added" ? added : undefined,
    };
  }
}
