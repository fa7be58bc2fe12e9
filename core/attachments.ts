/** What kind of file an attachment is, and which local images a body or a document names. */
import { findFences } from "./questions/blocks.ts";
import { oneLine } from "./text.ts";
import type { Attachment, Blob } from "./wire.ts";

type Typed = Pick<Blob, "media_type">;

/** Only formats that cannot hold a script. An SVG is text. */
const IMAGES: [string, RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^47494638(37|39)61/],
  ["image/webp", /^52494646.{8}57454250/],
];

export function mediaTypeOf(head: Uint8Array): string {
  const hex = head.subarray(0, 12).toHex();
  const image = IMAGES.find(([, magic]) => magic.test(hex))?.[0];
  return image ??
    (head.includes(0) || hex.startsWith("255044462d") ? "application/octet-stream" : "text/plain");
}

export function isImage({ media_type }: Typed): boolean {
  return media_type.startsWith("image/");
}

export function isText({ media_type }: Typed): boolean {
  return media_type === "text/plain";
}

/** Whether the file is an SVG. The window shows one as an image, so that its scripts do not run. */
export function isSvg(file: Typed & { name: string }): boolean {
  return isText(file) && /\.svg$/i.test(file.name);
}

export function isPicture(file: Typed & { name: string }): boolean {
  return isImage(file) || isSvg(file);
}

export function isDiff({ name }: { name: string }): boolean {
  return /\.(?:diff|patch)$/i.test(name);
}

export function isMarkdown({ name }: { name: string }): boolean {
  return /\.(?:md|markdown)$/i.test(name);
}

/** What the diff that git makes for a message is attached as. */
export const DIFF_NAME = "changes.diff";

export function pathOf({ path, name }: { path?: string; name: string }): string {
  return path ?? name;
}

export function attachmentName(given: string): string {
  return oneLine(given, 200) || "file";
}

export function sizeText(bytes: number): string {
  return bytes < 1000
    ? `${bytes} B`
    : bytes < 1e6
    ? `${Math.round(bytes / 1e3)} KB`
    : bytes < 1e9
    ? `${(bytes / 1e6).toFixed(1)} MB`
    : `${(bytes / 1e9).toFixed(1)} GB`;
}

const IMAGE = /!\[([^[\]]*)\]\((?:<([^<>]*)>[^()]*|((?:[^()]|\([^()]*\)){1,4096}))\)/y;
const CODE_OR_IMAGE = /\\.|`+[^`]*(?:`+|$)|!\[([^[\]]*)\](?:\[([^[\]]*)\])?/g;
const LINK_DEFINITION = /^ {0,3}\[([^[\]^][^[\]]*)\]:\s*(?:<([^<>]*)>|([^\s<]\S*))(?:\s+["'(].*["')])?$/;
const FOOTNOTE_DEFINITION = /^ {0,3}\[\^[^\s\]]+\]:/;
/** A scheme, but not a Windows drive or a file's. */
const REMOTE = /^(?!file:)(?:[a-z][\w+.-]+:|\/\/|#)/i;

/** The inline image that starts at an index, with its address as written. */
export function imageAt(text: string, index: number): { alt: string; source: string; length: number } | null {
  IMAGE.lastIndex = index;
  const [whole, alt = "", angled, bare = ""] = IMAGE.exec(text) ?? [];
  const source = angled ?? bare.trim().replace(/\s(?:"[^"]*"|'[^']*')$/, "").trim();
  return whole ? { alt, source, length: whole.length } : null;
}

/** A body's definitions of links and footnotes, which hold for all of it. */
export function definitionsIn(body: string): string[] {
  if (!body.includes("]:")) return [];
  const definitions: string[] = [];
  let isInFootnote = false;
  for (const { text } of findFences(body).lines.filter(({ fenced }) => !fenced)) {
    const goesOn: boolean = isInFootnote && /^(?:\s|$)/.test(text);
    isInFootnote = goesOn || FOOTNOTE_DEFINITION.test(text);
    if (goesOn) definitions.push(`${definitions.pop()}\n${text}`);
    else if (isInFootnote || LINK_DEFINITION.test(text.trimEnd())) definitions.push(text.trimEnd());
  }
  return definitions;
}

/** The address of each Markdown image that names a local file, as written. Code holds none. */
export function localImages(body: string): string[] {
  if (!body.includes("![")) return [];
  const comparable = (label = ""): string => label.trim().replace(/\s+/g, " ").toLowerCase();
  // Of two definitions of one label, the first counts.
  const defined = new Map(
    definitionsIn(body).reverse().map((definition) => {
      const [, label, angled, bare] = LINK_DEFINITION.exec(definition) ?? [];
      return [comparable(label), angled ?? bare];
    }),
  );
  const found = findFences(body).lines.filter(({ fenced }) => !fenced).flatMap(({ text }) =>
    [...text.matchAll(CODE_OR_IMAGE)].filter(([, alt]) => alt !== undefined).map((
      { 1: alt, 2: label, index },
    ) => imageAt(text, index)?.source ?? defined.get(comparable(label || alt)))
  );
  return [...new Set(found)].filter((source): source is string =>
    Boolean(source) && !REMOTE.test(source ?? "")
  );
}

/**
 * The `source` of an image that an attached document names. Two documents can mean different files by one address, so
 * it starts with the document's index among the attachments. No address in a body that starts with `#` is a file.
 */
export function sourceInDocument(index: number, address: string): string {
  return `#${index} ${address}`;
}

/** The files that a document's images may name, each with the address that the document has for it. Its own come first. */
export function imagesOfDocument(attachments: Attachment[], path: string): Attachment[] {
  const prefix = sourceInDocument(attachments.findIndex((file) => pathOf(file) === path), "");
  const own = attachments.flatMap((file) =>
    file.source?.startsWith(prefix) ? { ...file, source: file.source.slice(prefix.length) } : []
  );
  return [...own, ...attachments.filter(({ source }) => !source?.startsWith("#"))];
}
