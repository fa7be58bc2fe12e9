/** The copies of the person's files that agents get. An agent may change its copy, and history stays as it was. */
import { isImage } from "../core/attachments.ts";
import type { Attachment } from "../core/wire.ts";
import { makeDir, replaceFile, syncDir } from "../system/files.ts";
import { readBlob } from "./blobs.ts";
import { fileWord, ownedIn, pathIn } from "./data_dir.ts";
import type { Writer } from "./writer.ts";

/** Makes a copy, and returns its path. An agent's tools tell an image by the extension, so the name keeps one. */
export function copyForAgent(writer: Writer, threadId: string, attachment: Attachment): string {
  const { dir } = writer;
  const { id, sha256, name, media_type } = attachment;
  const extension = isImage(attachment) ? media_type.slice("image/".length) : /\.(\w{1,8})$/.exec(name)?.[1];
  const path = pathIn(
    dir,
    "copies",
    [fileWord(threadId), id, extension?.toLowerCase()].filter(Boolean).join("."),
  );
  writer.write(() => {
    makeDir(pathIn(dir, "copies"), { parents: false });
    replaceFile(path, [readBlob(dir, sha256)]);
    syncDir(dir);
  });
  return path;
}

/** The id of the thread that a copy was made for, from the copy's name. */
export function threadOfCopy(name: string): string {
  return name.slice(0, name.indexOf("."));
}

/**
 * Version 0.1 gave agents hard links to blobs. This makes each link a copy, so that an agent's edit cannot change the
 * blob.
 */
export function replaceLinks(dir: string): void {
  for (const name of ownedIn(dir, "blobs").filter((name) => name.includes("."))) {
    const path = pathIn(dir, "blobs", name);
    if ((Deno.statSync(path).nlink ?? 1) > 1) replaceFile(path, [Deno.readFileSync(path)]);
  }
}
