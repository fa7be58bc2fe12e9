/** Cuts a turn's text to the limit of a body. Adapters run this too, so it needs no globals. */
import { LIMITS } from "../limits.ts";

/** The bytes that are left for the sentence at the cut. */
const ROOM = 200;

/** The bytes that a UTF-16 code unit takes in UTF-8. Each half of a pair takes two. */
function bytesOf(unit: number): number {
  return unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
}

/** How many code units fit in so many bytes, counted from the text's start or from its end. */
function fitting(text: string, bytes: number, from: "start" | "end"): number {
  let units = 0;
  while (units < text.length) {
    bytes -= bytesOf(text.charCodeAt(from === "start" ? units : text.length - 1 - units));
    if (bytes < 0) break;
    units++;
  }
  return units;
}

/** Keeps the start and the end of a text that is too long, and says between them how much was left out. */
export function withinBody(text: string): string {
  if (fitting(text, LIMITS.textBytes, "start") === text.length) return text;
  const half = (LIMITS.textBytes - ROOM) / 2;
  const start = text.slice(0, fitting(text, half, "start")).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-fitting(text, half, "end")).replace(/^[\udc00-\udfff]/, "");
  const leftOut = text.length - start.length - end.length;
  return `${start}\n\n[Inbox left out ${leftOut} characters here, since the text is too long to keep whole.]\n\n${end}`;
}
