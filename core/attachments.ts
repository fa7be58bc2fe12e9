/** What kind of file an attachment is, and which local images a body names. */
import { findFences } from "./questions/blocks.ts";
import { oneLine } from "./text.ts";
import type { Blob } from "./wire.ts";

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

export function isImage({ media_type }: Blob): boolean {
  return media_type.startsWith("image/");
}

export function isText({ media_type }: Blob): boolean {
  return media_type === "text/plain";
}

export function attachmentName(given: string): string {
  return oneLine(given, 200) || "file";
}

export function sizeText(bytes: number): string {
  return bytes < 1000
    ? `${bytes} B`
    : bytes < 1e6
    ? `${Math.round(bytes / 1e3)} KB`
    : `${(bytes / 1e6).toFixed(1)} MB`;
}

const CODE_OR_IMAGE =
  /\\.|`+[^`]*(?:`+|$)|!\[[^[\]]*\]\((?:<([^<>]*)>[^()]*|((?:[^()]|\([^()]*\)){1,4096}))\)/g;
/** A scheme, but not a Windows drive or a file's. */
const REMOTE = /^(?!file:)(?:[a-z][\w+.-]+:|\/\/|#)/i;

/** The address of each Markdown image that names a local file, as written. Code holds none. */
export function localImages(body: string): string[] {
  if (!body.includes("![")) return [];
  const found = findFences(body).lines.filter(({ fenced }) => !fenced).flatMap(({ text }) =>
    [...text.matchAll(CODE_OR_IMAGE)].map(([, angled, bare]) =>
      angled ?? bare?.trim().replace(/\s(?:"[^"]*"|'[^']*')$/, "").trim()
    )
  );
  return [...new Set(found)].filter((source): source is string =>
    Boolean(source) && !REMOTE.test(source ?? "")
  );
}
