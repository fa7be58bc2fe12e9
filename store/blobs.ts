/** Attached files, stored once by their SHA-256. */
import { createHash } from "node:crypto";
import { mediaTypeOf } from "../core/attachments.ts";
import { hasCode, InboxError } from "../core/errors.ts";
import { checkAttachmentSize } from "../core/limits.ts";
import { reviewText } from "../core/review/review_text.ts";
import { oneLine } from "../core/text.ts";
import type { Blob } from "../core/wire.ts";
import { ownedIn, pathIn } from "./data_dir.ts";
import {
  FILE_MODE,
  ifExists,
  makeDir,
  remove,
  syncDir,
  TEMPORARY_SUFFIX,
  writeAll,
} from "../system/files.ts";
import { piecesOf, readPieces } from "./pieces.ts";
import { unmark } from "./set_aside.ts";
import type { Writer } from "./writer.ts";

const HEAD_BYTES = 4096;
/** A file is named by a UUID until it is whole. */
const UPLOAD_NAME = /^[0-9a-f]{8}-/;
/** An upload that has not grown for this many milliseconds was cut off. */
const LONGEST_PAUSE = 3_600_000;

function missing(sha256: string): never {
  throw new InboxError("not_found", `The file ${oneLine(sha256, 12)} is missing from the data folder.`);
}

/** For a reader that can do without a blob, so that one lost file spoils nothing else. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
  }
}

function wholePath(dir: string, sha256: string): string {
  return /^[0-9a-f]{64}$/.test(sha256) ? pathIn(dir, "blobs", sha256) : missing(sha256);
}

function fromPieces(dir: string, sha256: string): Uint8Array<ArrayBuffer> {
  const list = piecesOf(dir, sha256);
  return list && readPieces(dir, list.since ? [list.since] : list.patch) || missing(sha256);
}

export function readBlob(dir: string, sha256: string): Uint8Array {
  return ifExists(() => Deno.readFileSync(wholePath(dir, sha256))) ?? fromPieces(dir, sha256);
}

export function streamBlob(dir: string, sha256: string): ReadableStream<Uint8Array> {
  return ifExists(() => Deno.openSync(wholePath(dir, sha256)))?.readable ??
    ReadableStream.from([fromPieces(dir, sha256)]);
}

export function readBlobText(dir: string, sha256: string): string {
  return reviewText(readBlob(dir, sha256));
}

/** Reads a blob's size and media type. The type comes from its bytes, never from its name or its sender. */
export function describeBlob(dir: string, sha256: string): Blob {
  using file = ifExists(() => Deno.openSync(wholePath(dir, sha256)));
  if (!file) return { sha256, size: fromPieces(dir, sha256).length, media_type: "text/plain" };
  const head = new Uint8Array(HEAD_BYTES);
  const media_type = mediaTypeOf(head.subarray(0, file.readSync(head) ?? 0));
  return { sha256, size: file.statSync().size, media_type };
}

/** Stores a stream a chunk at a time, and resolves once it is on disk. */
export async function putBlob(writer: Writer, chunks: AsyncIterable<Uint8Array>): Promise<Blob> {
  const folder = pathIn(writer.dir, "blobs");
  const temporary = pathIn(writer.dir, "blobs", crypto.randomUUID() + TEMPORARY_SUFFIX);
  const hash = createHash("sha256");
  try {
    {
      using file = writer.write(() => {
        makeDir(folder, { parents: false });
        return Deno.openSync(temporary, { write: true, createNew: true, mode: FILE_MODE });
      });
      let size = 0;
      for await (const chunk of chunks) {
        checkAttachmentSize("The file", size += chunk.length);
        hash.update(chunk);
        writer.write(() => writeAll(file, chunk));
      }
      writer.write(() => file.syncDataSync());
    }
    const sha256 = hash.digest("hex");
    writer.write(() => {
      unmark(writer.dir, "blobs", sha256);
      Deno.renameSync(temporary, pathIn(writer.dir, "blobs", sha256));
      [folder, writer.dir].forEach(syncDir);
    });
    return describeBlob(writer.dir, sha256);
  } finally {
    remove(temporary);
  }
}

/** Removes what a crash left of uploads. */
export function removeBrokenUploads(dir: string): void {
  for (const name of ownedIn(dir, "blobs").filter((name) => UPLOAD_NAME.test(name))) {
    const path = pathIn(dir, "blobs", name);
    if (Number(Deno.statSync(path).mtime) < Date.now() - LONGEST_PAUSE) remove(path);
  }
}
