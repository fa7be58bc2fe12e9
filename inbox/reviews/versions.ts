/** The versions of one path in a thread, with what the person has sent on each. */
import { pathOf } from "../../core/attachments.ts";
import { isSnapshot } from "../../core/review/snapshot.ts";
import { APPROVE, isReview, reviewedFile } from "../../core/review/verdict.ts";
import type { SentComment, ThreadFile } from "../../core/wire.ts";
import { piecesOf } from "../../store/pieces.ts";
import type { Inbox } from "../inbox.ts";
import { snapshotIn } from "./thread_files.ts";

export interface ReviewedVersion {
  file: ThreadFile;
  /** The seq of the post with which it came into the thread. */
  seq: number;
  comments: SentComment[];
  /** All that were sent while it was the newest. One on a line that it removed is on the version before. */
  round: Set<SentComment>;
  verdict?: string;
}

/** Oldest first. A snapshot counts from the first Send that comments on it. */
export function versionsOf(inbox: Inbox, threadId: string, path: string): ReviewedVersion[] {
  const versions = new Map<string, ReviewedVersion>();
  /** The version that each review's verdict is about, by its message's id and its key. */
  const underReview = new Map<string, ReviewedVersion | undefined>();
  function add(file: ThreadFile | undefined, seq: number): void {
    if (file && pathOf(file) === path) versions.set(file.id, { file, seq, comments: [], round: new Set() });
  }
  for (const { kind, id, seq } of inbox.index.outline(threadId)) {
    if (kind === "message") {
      const { attachments, questions } = inbox.history.read({ threadId, kind, id, seq }).record;
      for (const attachment of attachments) add({ ...attachment, message_id: id }, seq);
      const version = versions.get(reviewedFile(attachments)?.id ?? "");
      for (const { key } of questions.filter(isReview)) underReview.set(`${id} ${key}`, version);
    } else if (kind === "reply") {
      const { comments = [], answers } = inbox.history.read({ threadId, kind, id, seq }).record;
      for (const comment of comments) {
        if (!versions.has(comment.attachment_id)) {
          add(snapshotIn(inbox, threadId, comment.attachment_id), seq);
        }
        versions.get(comment.attachment_id)?.comments.push(comment);
      }
      // The tree can come back to an earlier state, which is then reviewed again.
      const [only, other] = new Set(comments.map(({ attachment_id }) => versions.get(attachment_id)));
      if (only && !other && isSnapshot(only.file) && versions.delete(only.file.id)) {
        versions.set(only.file.id, only);
      }
      const newest = [...versions.values()].at(-1);
      for (const comment of comments) newest?.round.add(comment);
      for (const { message_id, answer: { key, selected } } of answers) {
        const version = underReview.get(`${message_id} ${key}`);
        if (version) version.verdict = selected[0];
      }
    }
  }
  return [...versions.values()];
}

/** Whether this is the last snapshot that was taken. That is the newest version, also if the tree was in the same state earlier. */
function isCurrent({ lastSnapshots }: Inbox, { id, message_id }: ThreadFile): boolean {
  return lastSnapshots.get(message_id) === id;
}

/** Those that came before this one. A snapshot that has no comment yet is the newest. */
export function versionsBefore(
  inbox: Inbox,
  versions: ReviewedVersion[],
  file: ThreadFile,
): ReviewedVersion[] {
  const at = versions.findIndex((each) => each.file.id === file.id);
  return at < 0 ? versions : isCurrent(inbox, file) ? versions.toSpliced(at, 1) : versions.slice(0, at);
}

/** The versions whose comments still count: those that were reviewed, from the last Approve on. */
export function reviewedAmong(versions: ReviewedVersion[]): ReviewedVersion[] {
  const reviewed = versions.filter(({ comments, verdict }) => comments.length || verdict);
  return reviewed.slice(Math.max(0, reviewed.findLastIndex(({ verdict }) => verdict === APPROVE)));
}

/** The newest version of a file, if that has other content and came before the seq. */
export function newerVersion(
  inbox: Inbox,
  threadId: string,
  file: ThreadFile,
  before = Infinity,
): ThreadFile | undefined {
  if (isCurrent(inbox, file)) return undefined;
  const versions = versionsOf(inbox, threadId, pathOf(file)).filter(({ seq }) => seq < before);
  const newest = versions.some((each) => each.file.id === file.id) ? versions.at(-1)?.file : undefined;
  return newest?.sha256 === file.sha256 ? undefined : newest;
}

/** Whether the agent has gone on from a file, so that its line numbers may differ now. */
export function isOutdated(inbox: Inbox, threadId: string, file: ThreadFile): boolean {
  if (newerVersion(inbox, threadId, file)) return true;
  // The snapshot that follows a reviewed one is no version until it has a comment itself.
  // One that starts from another commit may be of the same tree.
  const last = inbox.lastSnapshots.get(threadId) ?? file.id;
  const isFollowed = isSnapshot(file) && last !== file.id &&
    piecesOf(inbox.dir, last)?.base === piecesOf(inbox.dir, file.sha256)?.base;
  return isFollowed && versionsOf(inbox, threadId, pathOf(file)).some((each) => each.file.id === file.id);
}

/** Tells an agent which file a verdict in the reply with that seq is about. */
export function verdictScope(
  inbox: Inbox,
  threadId: string,
  messageId: string,
  seq?: number,
): string | undefined {
  const { attachments, questions } = inbox.history.message(messageId).record;
  const file = questions.some(isReview) && reviewedFile(attachments);
  if (!file) return undefined;
  const newer = newerVersion(inbox, threadId, { ...file, message_id: messageId }, seq);
  const scope = `This is about ${pathOf(file)} as you sent it in ${messageId}.`;
  return newer ? `${scope} It does not cover the newer version in ${newer.message_id}.` : scope;
}
