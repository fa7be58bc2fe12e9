/** What it takes to show an image or a diagram large. */
import type { Picture } from "../../basics/overlays.ts";
import type { Shown } from "../../state/place/viewed.ts";
import { contentOf } from "./files.ts";

/** A drawing is not shrunk below this unasked. Mermaid's text then has 12 pixels. */
export const READABLE_SCALE = 0.75;

/** An SVG with no width in pixels fills any width, and the browser does not tell the one that it was drawn at. */
export function drawnWidthOf(svg: string): number | undefined {
  const tag = /<svg\s[^>]{0,4096}/.exec(svg)?.[0] ?? "";
  const width = /\swidth=["']([\d.]+)(?:px)?["']/.exec(tag) ??
    /viewBox=["'](?:[-\d.e]+[ ,]+){2}([\d.]+)/.exec(tag);
  return Number(width?.[1]) || undefined;
}

/** Undefined until the file has been fetched, and if it is no picture. */
export function pictureOf(file: Shown): Picture | undefined {
  const { picture: src, text = "" } = contentOf(file);
  return src ? { name: file.name, src, drawnWidth: drawnWidthOf(text) } : undefined;
}

/** Where the style sheet lets a drawing scroll sideways, it does so before it gets narrower than `--readable`. */
export function showIn(image: HTMLImageElement, { src, drawnWidth }: Picture): void {
  image.src = src;
  if (!drawnWidth) return;
  image.width = drawnWidth;
  image.style.setProperty("--readable", `${drawnWidth * READABLE_SCALE}px`);
}
