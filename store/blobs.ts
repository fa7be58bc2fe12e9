/** Attached files, stored once by their SHA-256. */
import { createHash } from "node:crypto";
import type { Upload } from "../core/requests.ts";
import { isImage, mediaTypeOf } from "../core/attachments.ts";
import { InboxError } from "../core/errors.ts";
import { checkAttachmentCount, checkAttachmentSize } from "../core/limits.ts";
import { oneLine } from "../core/text.ts";
import type { Attachment, Blob } from "../core/wire.ts";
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
import { newId } from "./ids.ts";
import type { Store } from "./history/history.ts";

/** An upload that nothing names after this many milliseconds was abandoned. */
const ABANDONED = 3_600_000;
const HEAD_BYTES = 4096;

function missing(sha256: string): never {
  throw new InboxError("not_found", `The file ${oneLine(sha256, 12)} is missing from the data folder.`);
}

export function openBlob({ dir }: Store, sha256: string): Deno.FsFile {
  return /^[0-9a-f]{64}$/.test(sha256) && ifExists(() => Deno.openSync(pathIn(dir, "blobs", sha256))) ||
    missing(sha256);
}

/** What a blob is goes by its bytes, never by a name or a claim. */
function describe(store: Store, sha256: string): Blob {
  using file = openBlob(store, sha256);
  const head = new Uint8Array(HEAD_BYTES);
  const media_type = mediaTypeOf(head.subarray(0, file.readSync(head) ?? 0));
  return { sha256, size: file.statSync().size, media_type };
}

/** Stores a stream a chunk at a time, and resolves once it is on disk. */
export async function putBlob(store: Store, chunks: AsyncIterable<Uint8Array>): Promise<Blob> {
  const folder = pathIn(store.dir, "blobs");
  const temporary = pathIn(store.dir, "blobs", crypto.randomUUID() + TEMPORARY_SUFFIX);
  const hash = createHash("sha256");
  try {
    {
      using file = store.writing(() => {
        makeDir(folder, { parents: false });
        return Deno.openSync(temporary, { write: true, createNew: true, mode: FILE_MODE });
      });
      let size = 0;
      for await (const chunk of chunks) {
        checkAttachmentSize("The file", size += chunk.length);
        hash.update(chunk);
        store.writing(() => writeAll(file, chunk));
      }
      store.writing(() => file.syncDataSync());
    }
    const sha256 = hash.digest("hex");
    store.writing(() => {
      Deno.renameSync(temporary, pathIn(store.dir, "blobs", sha256));
      [folder, store.dir].forEach(syncDir);
    });
    return describe(store, sha256);
  } finally {
    remove(temporary);
  }
}

/** Uploaded blobs as attachments. It refuses one that is not on disk. */
export function attach(store: Store, named: Upload[] = []): Attachment[] {
  checkAttachmentCount(named.length);
  return named.map(({ sha256, name, source }) => ({
    id: newId("att"),
    name: oneLine(name, 200) || "file",
    ...describe(store, sha256),
    ...(source && { source }),
  }));
}

/** A path for an agent to read. Its tools tell an image by the extension, so a link to the blob has one. */
export function pathForAgent(store: Store, attachment: Attachment): string {
  const blob = pathIn(store.dir, "blobs", attachment.sha256);
  const extension = isImage(attachment)
    ? attachment.media_type.slice(6)
    : /\.(\w{1,8})$/.exec(attachment.name)?.[1];
  if (!extension) return blob;
  const path = `${blob}.${extension.toLowerCase()}`;
  store.writing(() => {
    if (!ifExists(() => Deno.statSync(path))) Deno.linkSync(blob, path);
    syncDir(pathIn(store.dir, "blobs"));
  });
  return path;
}

/** Removes the blobs that no thread uses: those in `released` at once, and others once abandoned. */
export function sweepBlobs(store: Store, released: ReadonlySet<string> = new Set()): void {
  const names = ownedIn(store.dir, "blobs");
  if (!names.length) return;
  const used = new Set<string>();
  for (const { blobs, draftBlobs } of store.catalog.threads()) {
    for (const sha256 of blobs.concat(draftBlobs)) used.add(sha256);
  }
  // A damaged line may name a blob, and can be mended by hand.
  const abandonedBefore = store.damaged.length ? 0 : Date.now() - ABANDONED;
  for (const name of names) {
    const [sha256 = ""] = name.split(".");
    if (used.has(sha256)) continue;
    const path = pathIn(store.dir, "blobs", name);
    if (released.has(sha256) || Number(Deno.statSync(path).mtime) < abandonedBefore) remove(path);
  }
}
