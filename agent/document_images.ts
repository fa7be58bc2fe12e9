/** Finds the images that attached Markdown files name. The agent did not list them, so none can stop its message. */
import { dirname } from "node:path";
import { isMarkdown, isPicture, localImages, mediaTypeOf, sourceInDocument } from "../core/attachments.ts";
import { messageOf } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { firstWarnings, oneLine } from "../core/text.ts";
import { type LocalFile, locate } from "./attachments.ts";

/** In bytes. The window shows a longer document as its lines, with no images. */
const LONGEST_DOCUMENT = 1_000_000;
const LEFT_OUT = "It was left out.";

function headOf(path: string): Uint8Array {
  using file = Deno.openSync(path);
  const head = new Uint8Array(512);
  return head.subarray(0, file.readSync(head) ?? 0);
}

/** Anyone may have written the document, so it can bring along pictures and no other file. */
function findImage(address: string, document: LocalFile, source: string): LocalFile {
  const shown = JSON.stringify(oneLine(address, 200));
  if (source.length > LIMITS.path) throw new Error(`${shown} is too long a path. ${LEFT_OUT}`);
  const image = locate(address, dirname(document.path), source, LEFT_OUT);
  if (isPicture({ name: image.name, media_type: mediaTypeOf(headOf(image.path)) })) return image;
  throw new Error(`${shown} is no PNG, JPEG, GIF, WebP or SVG. ${LEFT_OUT}`);
}

/** `room` is how many more files the message can take. */
export function documentImages(
  files: LocalFile[],
  room: number,
): { images: LocalFile[]; warnings: string[] } {
  const [images, warnings]: [LocalFile[], string[]] = [[], []];
  for (const [index, document] of files.entries()) {
    if (!isMarkdown(document) || Deno.statSync(document.path).size > LONGEST_DOCUMENT) continue;
    const warn = (text: string): void =>
      void warnings.push(`An image of ${oneLine(document.name, 200)}: ${text}`);
    for (const [i, address] of localImages(Deno.readTextFileSync(document.path)).entries()) {
      // Looking for a missing file reads its folder, so the tries are bounded too.
      if (images.length >= room || i >= 2 * LIMITS.attachments) {
        const shown = JSON.stringify(oneLine(address, 200));
        warn(`${shown} and those after it were left out. A message takes ${LIMITS.attachments} attachments.`);
        break;
      }
      try {
        images.push(findImage(address, document, sourceInDocument(index, address)));
      } catch (error) {
        warn(messageOf(error));
      }
    }
  }
  return { images, warnings: firstWarnings(warnings) };
}
