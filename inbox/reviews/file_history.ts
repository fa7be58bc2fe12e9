/** What a thread knows of one of its files: its earlier versions, their comments, and the lines that its diff leaves out. */
import { pathOf } from "../../core/attachments.ts";
import { InboxError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { pathText } from "../../core/review/comments.ts";
import type { CodeLine } from "../../core/review/lines.ts";
import {
  carrier,
  changesSince,
  successorsIn,
  type Version,
  type VersionedFile,
} from "../../core/review/rounds.ts";
import { textOn } from "../../core/review/whole_file.ts";
import { writeDiff } from "../../core/review/write_diff.ts";
import type { CarriedComment, FileHistory } from "../../core/wire.ts";
import { unlessMissing } from "../../store/blobs.ts";
import { piecesOf } from "../../store/pieces.ts";
import type { Inbox } from "../inbox.ts";
import { OWN_PATH, readVersion } from "./stored_version.ts";
import { findFile } from "./thread_files.ts";
import { newerVersion, reviewedAmong, type ReviewedVersion, versionsBefore, versionsOf } from "./versions.ts";

/** How many reviewed versions have their comments carried over. Each has to be read and compared. */
const MOST_ROUNDS = 20;

function knownLines({ diff, whole }: VersionedFile): CodeLine[] {
  return whole() ?? diff.hunks.flat();
}

function carryOver(dir: string, { file, comments }: ReviewedVersion, later: Version): CarriedComment[] {
  if (!comments.length) return [];
  const earlier = new Map(
    unlessMissing(() => readVersion(dir, file))?.files.map((each) => [each.diff.path, each]),
  );
  const [successorOf, carriers] = [successorsIn(later), new Map<string, ReturnType<typeof carrier>>()];
  return comments.map((comment) => {
    const { path = OWN_PATH, side = "new" } = comment;
    const from = earlier.get(path);
    const to = from && successorOf(from.diff);
    if (!to) return { ...comment, now: null, is_changed: true };
    const carry = carriers.getOrInsertComputed(
      `${side} ${path}`,
      () => carrier(knownLines(from), knownLines(to), side),
    );
    const { range, isChanged } = carry(comment);
    return {
      ...comment,
      now: range ? { ...range, path: to.diff.path || undefined } : null,
      is_changed: isChanged,
    };
  });
}

export function fileHistory(inbox: Inbox, threadId: string, fileId: string): FileHistory {
  const { dir } = inbox;
  const file = findFile(inbox, threadId, fileId);
  const versions = versionsOf(inbox, threadId, pathOf(file));
  const before = versionsBefore(inbox, versions, file);
  const earlier = before.findLast((each) => each.file.sha256 !== file.sha256)?.file ?? null;
  const reviewed = reviewedAmong(before).slice(-MOST_ROUNDS);
  const later = reviewed.length ? readVersion(dir, file) : { files: [] };
  const last = reviewed.at(-1);
  const carried = reviewed.flatMap((version) =>
    carryOver(dir, version, later).filter(({ is_changed }, i) =>
      !is_changed || version === last || last?.round.has(version.comments[i]!)
    )
  );
  return {
    file,
    earlier,
    newer: newerVersion(inbox, threadId, file) ?? null,
    comments: versions.flatMap((each) => [file.id, earlier?.id].includes(each.file.id) ? each.comments : []),
    reviewed: last?.file ?? null,
    carried: carried.slice(-LIMITS.comments),
    whole_paths: piecesOf(dir, file.sha256)?.before.map(([path]) => path) ?? [],
  };
}

/** The diff from the last version that was reviewed to this one. It is empty if they are the same. */
export function diffSinceReview(inbox: Inbox, threadId: string, fileId: string): string {
  const file = findFile(inbox, threadId, fileId);
  const reviewed = reviewedAmong(versionsBefore(inbox, versionsOf(inbox, threadId, pathOf(file)), file)).at(
    -1,
  );
  if (!reviewed) throw new InboxError("not_found", "No earlier version of that file was reviewed.");
  const [earlier, later] = [readVersion(inbox.dir, reviewed.file), readVersion(inbox.dir, file)];
  const named = changesSince(earlier, later).map((diff) =>
    diff.path === OWN_PATH ? { ...diff, path: pathOf(file), status: "changed" as const } : diff
  );
  return writeDiff(named);
}

/** One file of a diff, as it was after the change. */
export function wholeText(inbox: Inbox, threadId: string, fileId: string, path: string): string {
  const { files } = readVersion(inbox.dir, findFile(inbox, threadId, fileId));
  const lines = files.find(({ diff }) => diff.path === path)?.whole();
  if (lines) return textOn("new", lines);
  throw new InboxError("not_found", `Inbox has no more of ${pathText(path)} than the diff shows.`);
}
