/**
 * A diff that git made is kept in pieces: each file's part of the patch, and that file as it was before. Each piece is named by its
 * hash, so the rounds of a review share all that they have in common. In place of its blob, the diff has a list of its pieces.
 */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import * as z from "zod";
import { splitByFile } from "../core/review/split_patch.ts";
import { ifExists, makeDir, readText, remove, replaceFile, stampOf, syncDir } from "../system/files.ts";
import { ownedIn, pathIn } from "./data_dir.ts";
import { KEPT_FOR, unmark } from "./set_aside.ts";
import type { Writer } from "./writer.ts";

const ENDING = ".pieces";
const hash = z.hash("sha256");

const pieceList = z.object({
  /** The commit that the diff starts from. */
  base: z.string(),
  patch: z.array(hash),
  before: z.array(z.tuple([z.string(), hash])),
  /** The blob is this piece, which is the part of `patch` that has changed since a review. */
  since: hash.optional(),
});
export type PieceList = z.infer<typeof pieceList>;

function listPath(dir: string, sha256: string): string {
  return pathIn(dir, "blobs", sha256 + ENDING);
}

function hashOf(...parts: Uint8Array[]): string {
  return parts.reduce((sum, part) => sum.update(part), createHash("sha256")).digest("hex");
}

/** Undefined for any other blob, and for a list that is damaged. */
export function piecesOf(dir: string, sha256: string): PieceList | undefined {
  const text = hash.safeParse(sha256).success ? readText(listPath(dir, sha256)) : undefined;
  try {
    return text === undefined ? undefined : pieceList.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Undefined if one of them is missing. */
export function readPieces(dir: string, hashes: string[]): Uint8Array<ArrayBuffer> | undefined {
  return ifExists(() => Buffer.concat(hashes.map((each) => Deno.readFileSync(pathIn(dir, "pieces", each)))));
}

/** Writes the pieces that are new and then their list, with no pause in which a sweep could come between. */
function put(
  writer: Writer,
  sha256: string,
  listOf: (keep: (piece: Uint8Array) => string) => PieceList,
): void {
  const { dir } = writer;
  function keep(piece: Uint8Array): string {
    const name = hashOf(piece);
    const path = pathIn(dir, "pieces", name);
    if (!stampOf(path)) replaceFile(path, [piece], { sync: "file" });
    return name;
  }
  writer.write(() => {
    for (const folder of ["blobs", "pieces"] as const) makeDir(pathIn(dir, folder), { parents: false });
    const list = listOf(keep);
    unmark(dir, "blobs", sha256);
    // The same patch can start from another commit. The first list stays, since a review may count from its base.
    const known = piecesOf(dir, sha256);
    if (known && JSON.stringify({ ...known, base: "" }) === JSON.stringify({ ...list, base: "" })) return;
    [pathIn(dir, "pieces"), dir].forEach(syncDir);
    replaceFile(listPath(dir, sha256), JSON.stringify(list));
  });
}

/** Returns the hash of the patch. */
export function putDiff(writer: Writer, patch: Buffer, base: string, before: [string, Uint8Array][]): string {
  const sha256 = hashOf(patch);
  put(writer, sha256, (keep) => ({
    base,
    patch: splitByFile(patch).map(keep),
    before: before.map(([path, content]) => [path, keep(content)]),
  }));
  return sha256;
}

/** Stores the part of a diff that has changed since a review. It goes on knowing the whole. Returns its hash. */
export function putSince(writer: Writer, since: Uint8Array, whole: PieceList): string {
  const sha256 = hashOf(since);
  put(writer, sha256, (keep) => ({ ...whole, since: keep(since) }));
  return sha256;
}

/** A damaged list can be mended by hand, so whatever looks like a hash in it counts. */
function listedPieces(dir: string): Set<string> {
  const lists = ownedIn(dir, "blobs").filter((name) => name.endsWith(ENDING));
  return new Set(lists.flatMap((name) => readText(pathIn(dir, "blobs", name))?.match(/[0-9a-f]{64}/g) ?? []));
}

/**
 * Runs something that erases blobs, and then erases the pieces that only their lists named. Any other piece that no list names stays
 * for as long as an unused blob does, since its list may be missing only during a restore.
 */
export function withTheirPieces(dir: string, eraseBlobs: () => void): void {
  const before = listedPieces(dir);
  eraseBlobs();
  for (const name of new Set(ownedIn(dir, "pieces")).difference(listedPieces(dir))) {
    const path = pathIn(dir, "pieces", name);
    // A copy keeps a file's mtime, and its ctime tells when it came.
    if (before.has(name) || Number(Deno.statSync(path).ctime) < Date.now() - KEPT_FOR) remove(path);
  }
}
