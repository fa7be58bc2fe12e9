/** A session's working tree as a diff. Its own process runs git, and has the diff stored. */
import { Buffer } from "node:buffer";
import { DIFF_NAME } from "../../core/attachments.ts";
import type { ServerMethods } from "../../core/connection.ts";
import { InboxError, messageOf } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import type { Comment } from "../../core/requests.ts";
import type { Base } from "../../core/review/bases.ts";
import { changesSince } from "../../core/review/rounds.ts";
import { snapshotOf } from "../../core/review/snapshot.ts";
import { writeDiff } from "../../core/review/write_diff.ts";
import type { Read } from "../../core/routes.ts";
import { treeChanges } from "../../core/sessions/report.ts";
import type { Blob, ThreadFile } from "../../core/wire.ts";
import { notePassingUse } from "../../store/blob_uses.ts";
import { describeBlob } from "../../store/blobs.ts";
import { conversationIdOf, sessionIdOf, shortHash } from "../../store/ids.ts";
import { piecesOf, putDiff, putSince } from "../../store/pieces.ts";
import type { Inbox } from "../inbox.ts";
import { findSession } from "../sessions/find_session.ts";
import { readVersion } from "./stored_version.ts";
import { reviewedAmong, versionsOf } from "./versions.ts";

/** In milliseconds. It is a little more than the shim gives git. */
const TIMEOUT = 27_000;

export function storeDiff({ writer, dir }: Inbox, { patch, base, before }: ServerMethods["diff"][0]): Blob {
  const bytes = Buffer.from(patch, "base64");
  checkAttachmentSize("The diff", bytes.length);
  return describeBlob(
    dir,
    putDiff(writer, bytes, base, before.map(([path, each]) => [path, Buffer.from(each, "base64")])),
  );
}

/** Keeps snapshots that no line names for a while, since the person may be looking at them. */
function keepForNow({ writer, dir, index, live }: Inbox, threadId: string, hashes: Iterable<string>): void {
  const folder = index.folderOf(threadId) ??
    shortHash(live.list.get(sessionIdOf(threadId)!)?.project.root ?? "");
  for (const sha256 of hashes) writer.write(() => notePassingUse(dir, { sha256, folder, threadId }));
}

/** A snapshot whose last comment is taken out of the draft can still take another. */
export function keepUncommented(inbox: Inbox, threadId: string, before: Comment[], after: Comment[]): void {
  const hashesOf = (comments: Comment[]): Set<string> => new Set(comments.map(({ sha256 }) => sha256));
  const dropped = hashesOf(before).difference(hashesOf(after));
  keepForNow(inbox, threadId, dropped.values().filter((sha256) => piecesOf(inbox.dir, sha256)));
}

/** Null if the tree is as it was reviewed. Without a `whole`, the tree has no change at all. */
function storeSince({ writer, dir }: Inbox, reviewed: ThreadFile, whole: string | null): string | null {
  const earlier = readVersion(dir, reviewed);
  const later = whole
    ? readVersion(dir, snapshotOf(describeBlob(dir, whole)))
    : { base: earlier.base, files: [] };
  const since = writeDiff(changesSince(earlier, later));
  const list = whole && piecesOf(dir, whole) || { base: earlier.base ?? "", patch: [], before: [] };
  // Two different trees can have changed in the same way since their reviews, and this line keeps their hashes apart.
  const heading = `What has changed from the reviewed diff ${reviewed.sha256} to ${whole ?? "no change"}\n`;
  return since ? putSince(writer, new TextEncoder().encode(heading + since), list) : null;
}

export async function takeSnapshot(
  inbox: Inbox,
  id: string,
  asked: Base,
): Promise<Read<"POST /sessions/:id/changes", "answer">> {
  const [{ session, reporter }, threadId] = [findSession(inbox, id), conversationIdOf(id)];
  // The whole branch reaches back to the first round.
  const reviewed = reviewedAmong(versionsOf(inbox, threadId, DIFF_NAME)).at(asked === "branch" ? 0 : -1)
    ?.file;
  const base = asked === "reviewed" && !reviewed ? "branch" : asked;
  // From the commit that the reviewed diff started from, it does not matter what the agent has committed since.
  const request = { session, base, reviewed: reviewed && piecesOf(inbox.dir, reviewed.sha256)?.base };
  const answer = await reporter.request("changes", request, TIMEOUT).catch((error) => {
    throw new InboxError("not_supported", `Its changes could not be read. ${messageOf(error)}`);
  });
  const { sha256: whole, warnings } = parseInput(treeChanges, answer);
  const sha256 = reviewed && base === "reviewed" ? storeSince(inbox, reviewed, whole) : whole;
  keepForNow(inbox, threadId, [whole, sha256].filter((each) => each !== null));
  if (sha256) inbox.lastSnapshots.set(threadId, sha256);
  if (base !== asked) {
    warnings.push("Nothing of this session has been reviewed yet, so this is all of its branch.");
  }
  return { attachment: sha256 ? snapshotOf(describeBlob(inbox.dir, sha256)) : null, base, warnings };
}
