/** Attached files in the window: fetched with the key, and never given a type that a browser would run. */
import { reviewText } from "../../../core/review/review_text.ts";
import { type Signal, signal } from "@preact/signals";
import { isImage, isSvg } from "../../../core/attachments.ts";
import { messageOf } from "../../../core/errors.ts";
import { getBytes } from "../../state/connection/api.ts";
import { openId } from "../../state/place/address.ts";
import type { Shown } from "../../state/place/viewed.ts";

export interface Content {
  text?: string;
  /** The address to show an image by. An SVG has both. */
  picture?: string;
  problem?: string;
}

/** The files that the open thread has shown, by their hash. Each is fetched once. */
const contents = new Map<string, { file: Shown; content: Signal<Content> }>();

/** Every file on screen belongs to the row that is open, and so lies on its machine. */
async function fetchBlob(file: Shown): Promise<Blob> {
  const type = isImage(file) ? file.media_type : "application/octet-stream";
  return new Blob([await getBytes(file.sha256, openId.peek())], { type });
}

/** An object URL would have the Inbox's origin, should the person open the image in a tab. This has none. */
export function svgAddress(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
}

function canBeDrawn(src: string): Promise<boolean> {
  return new Promise((resolve) =>
    Object.assign(new Image(), { onload: () => resolve(true), onerror: () => resolve(false), src })
  );
}

function keyOf(file: Shown): string {
  return `${file.sha256} ${isSvg(file)}`;
}

async function load(file: Shown, content: Signal<Content>): Promise<void> {
  try {
    const blob = await fetchBlob(file);
    if (contents.get(keyOf(file))?.content !== content) return;
    const text = isImage(file) ? undefined : reviewText(new Uint8Array(await blob.arrayBuffer()));
    const picture = text === undefined
      ? URL.createObjectURL(blob)
      : isSvg(file)
      ? svgAddress(text)
      : undefined;
    if (!picture || await canBeDrawn(picture)) return void (content.value = { text, picture });
    URL.revokeObjectURL(picture);
    content.value = { text, problem: "This image is damaged, and cannot be shown." };
  } catch (error) {
    content.value = { problem: messageOf(error) };
  }
}

/** A file's content, which is empty until it has been fetched. */
export function contentOf(file: Shown): Content {
  const known = contents.get(keyOf(file));
  if (known) return known.content.value;
  const content = signal<Content>({});
  contents.set(keyOf(file), { file, content });
  void load(file, content);
  return content.value;
}

export function retryContents(): void {
  for (const { file, content } of contents.values()) {
    if (!content.peek().problem) continue;
    content.value = {};
    void load(file, content);
  }
}

openId.subscribe(() => {
  for (const { file, content } of contents.values()) {
    if (isImage(file)) URL.revokeObjectURL(content.peek().picture ?? "");
  }
  contents.clear();
});

export async function download(file: Shown): Promise<void> {
  const href = URL.createObjectURL(await fetchBlob(file));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
