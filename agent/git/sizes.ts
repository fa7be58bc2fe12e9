/** Keeps a diff within its limits by leaving out its largest files. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { type Change, isKnown, NO_MODE, unquoted } from "./entries.ts";
import { headerOf, type LeftOut } from "./left_out.ts";
import { gitLines, type GitOptions } from "./run.ts";
import type { Section } from "./sections.ts";

/** In bytes: how much git is given to compare. It is more than a diff may hold, since most files change only in part. */
const MOST_COMPARED = 4 * LIMITS.attachmentBytes;

/** In bytes, by path. A side that has no such file has 0. */
export type Sizes = Map<string, { old: number; new: number }>;

function sizeOnDisk(path: string): number {
  try {
    return Deno.lstatSync(path).size;
  } catch {
    // It has just gone, or Deno cannot name it. git then deals with it.
    return 0;
  }
}

export async function sizesOf(changes: Change[], scratch: GitOptions): Promise<Sizes> {
  const input = changes.flatMap(({ oldId, newId }) => [oldId, newId]).filter(isKnown);
  const lines = await gitLines(["cat-file", "--batch-check=%(objectsize)"], { ...scratch, input });
  const stored = new Map(input.map((id, i) => [id, Number(lines[i]) || 0]));
  return new Map(changes.map(({ oldId, newId, newMode, paths: [path = ""] }) => [path, {
    old: stored.get(oldId) ?? 0,
    new: newMode === NO_MODE ? 0 : stored.get(newId) ?? sizeOnDisk(join(scratch.cwd, unquoted(path))),
  }]));
}

function tooLarge(change: Change, sizes: Sizes): Required<LeftOut> {
  const size = Math.max(sizes.get(change.paths[0]!)?.old ?? 0, sizes.get(change.paths.at(-1)!)?.new ?? 0);
  return { change, reason: "too large", size };
}

/** The files that git is not even to read. */
export function tooLargeToCompare(changes: Change[], sizes: Sizes): LeftOut[] {
  let total = 0;
  return changes.map((change) => tooLarge(change, sizes)).sort((a, b) => a.size - b.size).filter(
    ({ change, size }) => {
      const sides = sizes.get(change.paths[0]!)!;
      // A file that has kept its size has most likely only been touched, as all are in a copied repository.
      return size > LIMITS.attachmentBytes || (sides.old !== sides.new && (total += size) > MOST_COMPARED);
    },
  );
}

function linesIn(bytes: Buffer): number {
  let count = 0;
  for (let at = 0; (at = bytes.indexOf(10, at) + 1);) count++;
  return count;
}

/** The sections that have to go, the largest first, for the rest to fit beside the headers of what is left out. */
export function tooLargeToShow(sections: Section[], already: LeftOut[], sizes: Sizes): Map<Section, LeftOut> {
  const shareOf = (
    bytes: Buffer,
  ): [number, number] => [bytes.length / LIMITS.attachmentBytes, linesIn(bytes) / LIMITS.lines];
  let [room, lines] = shareOf(Buffer.from(already.map(headerOf).join("")));
  const weighed = sections.map((section) => ({ section, share: shareOf(section.bytes) }));
  for (const { share } of weighed) [room, lines] = [room + share[0], lines + share[1]];
  const cut = new Map<Section, LeftOut>();
  for (const { section, share } of weighed.sort((a, b) => Math.max(...b.share) - Math.max(...a.share))) {
    if (room < 1 && lines < 1) break;
    const leftOut = tooLarge(section.change, sizes);
    const header = shareOf(Buffer.from(headerOf(leftOut)));
    [room, lines] = [room - share[0] + header[0], lines - share[1] + header[1]];
    cut.set(section, leftOut);
  }
  return cut;
}
