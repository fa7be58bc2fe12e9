/** Has git print the patch, and takes it apart by file. */
import { Buffer } from "node:buffer";
import { parseDiff } from "../../core/review/diff.ts";
import { splitByFile } from "../../core/review/split_patch.ts";
import { type Change, changeIn, COMPARISON } from "./entries.ts";
import { git, type GitOptions } from "./run.ts";

/** One file's part of a patch. */
export interface Section {
  /** The path under which a reader of the patch knows the file. */
  path: string;
  change: Change;
  bytes: Buffer;
}

/** Whether this is git's header for that change. A name has its prefix inside its quotes. */
function isOf(part: Buffer, { paths: [from = "", to = from] }: Change): boolean {
  const line = `diff --git ${from.replace(/^"?/, "$&a/")} ${to.replace(/^"?/, "$&b/")}\n`;
  return part.toString("latin1", 0, line.length) === line;
}

/** Parses the header with an empty hunk, since the real ones can be large. */
function pathOf(part: Buffer): string {
  const end = part.indexOf("\n@@ ");
  return parseDiff(end < 0 ? part.toString() : `${part.toString("utf8", 0, end)}\n@@ -0,0 +0,0 @@\n`)[0]!
    .path;
}

export async function sectionsOf(base: string, after: GitOptions): Promise<Section[]> {
  // The list of changes comes first, and then an empty line. It also has the files that were only touched.
  const output = await git(["diff-index", "--raw", "--patch", ...COMPARISON, base, "--"], after);
  const start = output.indexOf("\n\ndiff --git ");
  if (start < 0) return [];
  const parts = splitByFile(output.subarray(start + 2));
  let next = 0;
  return output.toString("latin1", 0, start).split("\n").map(changeIn).flatMap((change) => {
    const first = next;
    // A file that became a link has two parts.
    while (parts[next] && isOf(parts[next]!, change)) next++;
    if (first === next) return [];
    const bytes = Buffer.concat(parts.slice(first, next));
    return [{ path: pathOf(parts[first]!), change, bytes }];
  });
}
