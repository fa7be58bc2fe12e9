/** Reads changed files as they were before, so that the lines between a diff's hunks can be shown later. */
import { LIMITS } from "../../core/limits.ts";
import { parseDiff } from "../../core/review/diff.ts";
import { type Change, headerOf, withInput } from "./filtered.ts";
import { git, type GitOptions, gitText } from "./run.ts";

/** In bytes. A file beyond these is shown with its hunks only. */
const MOST = { each: 2 * 1024 * 1024, total: LIMITS.attachmentBytes / 2 };
/** git takes a file for binary if it has a zero byte this near its start. */
const BINARY_PROBE = 8_000;

/** The regular text files that these changes modify or rename, by their paths in the patch. */
export async function earlierContents(
  changes: Change[],
  scratch: GitOptions,
): Promise<[path: string, content: Uint8Array][]> {
  const kept = changes.filter(({ status, oldMode }) => "MR".includes(status) && oldMode.startsWith("100"));
  const ids = kept.map(({ oldId }) => oldId);
  const sizes = (await gitText(["cat-file", "--batch-check=%(objectsize)"], withInput(scratch, ids))).split(
    "\n",
  );
  let total = 0;
  const wanted = kept.map((change, i) => ({ change, size: Number(sizes[i]) }))
    .filter(({ size }) => size <= MOST.each && (total += size) <= MOST.total);
  // With an empty format, each content stands between two line feeds.
  const all = await git(
    ["cat-file", "--batch="],
    withInput(scratch, wanted.map(({ change }) => change.oldId)),
  );
  let end = -1;
  return wanted.flatMap(({ change, size }) => {
    const content = all.subarray(end + 2, end += size + 2);
    return content.subarray(0, BINARY_PROBE).includes(0)
      ? []
      : [[parseDiff(headerOf(change))[0]!.path, content]];
  });
}
