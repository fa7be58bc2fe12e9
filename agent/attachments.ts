/** Finds the files that a message names. The agent's side reads them, since the server may not. */
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { localImages } from "../core/attachments.ts";
import { invalid, messageOf } from "../core/errors.ts";
import { loosely, textOf } from "../core/input.ts";
import { checkAttachmentCount, checkAttachmentSize, checkTextSize } from "../core/limits.ts";
import { oneLine } from "../core/text.ts";
import { expandHome } from "../system/folders.ts";
import { ifExists, listDir } from "../system/files.ts";

export interface LocalFile {
  path: string;
  name: string;
  /** How the body or a document names it, if it does. */
  source?: string;
}

/** The path, or the only one that looks the same. A macOS screenshot's name has a narrow space, which a model types as a plain one. */
function lookalike(path: string): string {
  if (ifExists(() => Deno.statSync(path)) || dirname(path) === path) return path;
  const [folder, name] = [lookalike(dirname(path)), basename(path)];
  const [only, other] = listDir(folder).filter((each) =>
    each.name.normalize("NFKC") === name.normalize("NFKC")
  );
  return join(folder, only && !other ? only.name : name);
}

/** `outcome` is what its errors say became of the message. */
export function locate(
  written: string,
  folder: string,
  source?: string,
  outcome = "Nothing was sent.",
): LocalFile {
  const shown = JSON.stringify(oneLine(written, 200));
  let path: string;
  let info: Deno.FileInfo;
  try {
    path = /^file:/i.test(written) ? fileURLToPath(written) : resolve(folder, expandHome(written));
    // Markdown writes a space as %20.
    if (source && /%[0-9a-f]{2}/i.test(written) && !ifExists(() => Deno.statSync(path))) {
      path = decodeURI(path);
    }
    path = lookalike(path);
    // Opening a pipe would block, so it is looked at first.
    info = Deno.statSync(path);
    if (info.isFile) Deno.openSync(path).close();
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) {
      throw invalid(
        "attachments",
        `Inbox may not read ${shown}, which is under /dev or on a network path. Attach a copy.`,
      );
    }
    const advice = source ? "Correct the path, or put the image in backticks." : "Correct the path.";
    throw invalid(
      "attachments",
      `Cannot read ${shown}: ${messageOf(error).split(" (os error")[0]}. ${outcome} ${advice}`,
    );
  }
  if (!info.isFile) {
    const kind = info.isDirectory ? "a folder" : "a device or a pipe";
    throw invalid("attachments", `${shown} is ${kind}. ${outcome} Attach files only.`);
  }
  checkAttachmentSize(shown, info.size);
  return { path, name: basename(path), source };
}

/** Finds and checks every file of a `send_message` call. If any file cannot be attached, the whole call is refused. */
export function filesOf({ body, attachments }: Record<string, unknown>, folder: string): LocalFile[] {
  const listed = loosely(attachments, "array") ?? [];
  if (!Array.isArray(listed) || !listed.every(textOf)) {
    throw invalid("attachments", "attachments is a list of file paths.");
  }
  checkTextSize("The body", textOf(body) ?? "");
  const images = localImages(textOf(body) ?? "");
  checkAttachmentCount(Math.max(images.length, listed.length));
  const files = images.map((source) => locate(source, folder, source));
  for (const written of listed) {
    const file = locate(written, folder);
    if (!files.some(({ path }) => path === file.path)) files.push(file);
  }
  checkAttachmentCount(files.length);
  return files;
}
