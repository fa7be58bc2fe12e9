/** The ways to see an attached file as a diff. Each says which files show, and which version a comment on each side is on. */
import { pathOf } from "../../../core/attachments.ts";
import { type FileDiff, withoutChange } from "../../../core/review/diff.ts";
import { guidedDiff, readGuide } from "../../../core/review/guide.ts";
import { type CodeLine, isInRange, type Side } from "../../../core/review/lines.ts";
import { GONE } from "../../../core/review/rounds.ts";
import { linesOn } from "../../../core/review/whole_file.ts";
import type { Target } from "../../parts/lines/file_comments.ts";
import { keptText, runsIn, withContext } from "../../parts/lines/unfolding.ts";
import type { Shown } from "../../state/place/viewed.ts";
import { type AttachedText, pathNow, targetOf } from "./attached_text.ts";
import { Review, type ShownFile } from "./review.ts";
import { ViewedFiles } from "./viewed_files.ts";

const UNCHANGED = "no new changes";

function sideOf(file: Shown, path: string, side: Side): Target {
  return { ...targetOf(file), path, side };
}

/** The paths of earlier comments that none of these files has. */
function otherPaths({ carried }: AttachedText, files: FileDiff[]): string[] {
  const paths = new Set(carried.peek().flatMap((each) => pathNow(each) ?? []));
  return [...paths.difference(new Set(files.map(({ path }) => path)))];
}

function ownFile(attached: AttachedText, own: FileDiff): ShownFile {
  const [{ file }, { path }] = [attached, own];
  const targets = { old: sideOf(file, path, "old"), new: sideOf(file, path, "new") };
  return { diff: own, own, comments: attached.comments(targets, path), whole: attached.wholeText(own) };
}

function goneFile(attached: AttachedText, path: string): ShownFile {
  return { diff: withoutChange(path), note: GONE, comments: attached.comments({}, path) };
}

/** Puts the files in the order of the guide, which names those of the whole diff. */
function inChapters({ file, message, editor }: AttachedText, all: FileDiff[], shown: ShownFile[]): Review {
  const guide = message && guidedDiff(message.attachments)?.id === file.id ? message.body : "";
  const byOwn = new Map(shown.map((each) => [each.own ?? each.diff, each]));
  const chapters = readGuide(guide, [...new Set([...all, ...byOwn.keys()])]).chapters.flatMap((chapter) => {
    const files = chapter.files.flatMap((each) => byOwn.get(each) ?? []);
    return files.length || !chapter.files.length ? { ...chapter, files } : [];
  });
  return new Review(chapters, editor && new ViewedFiles(editor.id, file.sha256));
}

export function wholeDiff(attached: AttachedText, all: FileDiff[]): Review {
  return inChapters(attached, all, [
    ...all.map((own) => ownFile(attached, own)),
    ...otherPaths(attached, all).map((path) => goneFile(attached, path)),
  ]);
}

/** Those lines of a file's diff that are around its earlier comments, as lines that have not changed. */
function aroundComments({ carried }: AttachedText, { path, hunks }: FileDiff): CodeLine[][] {
  const ranges = carried.peek().flatMap(({ now }) =>
    now?.path === path && now.side !== "old" ? withContext(now) : []
  );
  return hunks.flatMap((hunk) => {
    const lines = linesOn("new", hunk).map((line): CodeLine => ({ ...line, change: "same", old: line.new }));
    return runsIn(lines, (line) => ranges.some((range) => isInRange(line, range)));
  });
}

export function diffSince(
  attached: AttachedText,
  all: FileDiff[],
  reviewed: Shown,
  since: FileDiff[],
): Review {
  const byPath = new Map(all.map((own) => [own.path, own]));
  function changed(diff: FileDiff): ShownFile {
    const { path, oldPath = path } = diff;
    const own = byPath.get(path);
    // A file that is new to the diff, or that could not be compared, shows its whole change.
    if (own && JSON.stringify(own.hunks) === JSON.stringify(diff.hunks)) {
      return { ...ownFile(attached, own), diff };
    }
    // A file that has left the diff is back as it was before the reviewed change.
    const now = own ? sideOf(attached.file, path, "new") : sideOf(reviewed, oldPath, "old");
    const targets = { old: sideOf(reviewed, oldPath, "new"), new: now };
    return { diff, own, comments: attached.comments(targets, path), whole: own && attached.wholeText(own) };
  }
  function commented(path: string): ShownFile {
    const own = byPath.get(path);
    if (!own) return goneFile(attached, path);
    const targets = { old: sideOf(reviewed, path, "new"), new: sideOf(attached.file, path, "new") };
    const [diff, comments] = [
      withoutChange(path, { hunks: aroundComments(attached, own) }),
      attached.comments(targets, path),
    ];
    return { diff, own, note: UNCHANGED, comments, whole: attached.wholeText(own) };
  }
  return inChapters(attached, all, [...since.map(changed), ...otherPaths(attached, since).map(commented)]);
}

/** What has changed in a text that is no diff. Without a `diff`, nothing has. */
export function textSince(attached: AttachedText, text: string, earlier: Shown, diff?: FileDiff): Review {
  const file = {
    diff: diff ?? withoutChange(pathOf(attached.file)),
    note: diff ? undefined : UNCHANGED,
    comments: attached.comments({ old: targetOf(earlier), new: targetOf(attached.file) }),
    whole: keptText(text),
  };
  return new Review([{ title: "", text: "", files: [file] }]);
}
