/** Reads changed files as they were before, so that the lines between a diff's hunks can be shown later. */
import { LIMITS } from "../../core/limits.ts";
import { hasTooManyLines } from "../../core/review/lines.ts";
import { git, type GitOptions } from "./run.ts";
import type { Section } from "./sections.ts";
import type { Sizes } from "./sizes.ts";

/** In bytes. A file beyond these is shown with its hunks only. */
const MOST = { each: 2 * 1024 * 1024, total: LIMITS.attachmentBytes };
/** git takes a file for binary if it has a zero byte this near its start. */
const BINARY_PROBE = 8_000;

/** The regular text files that these sections modify or rename, by their paths in the patch. */
export async function earlierContents(
  sections: Section[],
  sizes: Sizes,
  scratch: GitOptions,
): Promise<[path: string, content: Uint8Array][]> {
  let total = 0;
  const wanted = sections.filter(({ change }) =>
    "MR".includes(change.status) && change.oldMode.startsWith("100")
  )
    .map(({ path, change }) => ({ path, id: change.oldId, size: sizes.get(change.paths[0]!)?.old ?? 0 }))
    .sort((a, b) => a.size - b.size).filter(({ size }) => size <= MOST.each && (total += size) <= MOST.total);
  if (!wanted.length) return [];
  const all = await git(["cat-file", "--batch"], { ...scratch, input: wanted.map(({ id }) => id) });
  let next = 0;
  return wanted.flatMap(({ path, size }) => {
    const start = all.indexOf("\n", next) + 1;
    // A partial clone may lack a file that was only renamed.
    const isMissing = all.toString("latin1", next, start).endsWith(" missing\n");
    next = isMissing ? start : start + size + 1;
    const content = all.subarray(start, start + size);
    const isText = !content.subarray(0, BINARY_PROBE).includes(0);
    return !isMissing && isText && !hasTooManyLines(content.toString("latin1")) ? [[path, content]] : [];
  });
}
