/** Turns a stored line of any version into a `Line`, and back. An upgrade rewrites no log. */
import * as z from "zod";
import { fieldsOf } from "../../core/input.ts";
import type { Line } from "../../core/thread/records.ts";
import { format1 } from "./format_1.ts";
import { format2 } from "./format_2.ts";

/** One schema for each `v`, oldest first. */
const FORMATS: readonly z.ZodType<Line>[] = [z.compile(format1), z.compile(format2)];

/** Why a text is no line. `cut_off` may be the start of one, as a crash leaves it at the end of a file. */
export type Unreadable = "cut_off" | "invalid" | "newer";

export function decodeLine(text: string): Line | Unreadable {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    // A post that still has its end was spoiled by hand.
    return text.includes('"body":') && text.trimEnd().endsWith('"}}') ? "invalid" : "cut_off";
  }
  const { v } = fieldsOf(json);
  if (typeof v !== "number") return "invalid";
  return v > FORMATS.length ? "newer" : FORMATS[v - 1]?.safeParse(json).data ?? "invalid";
}

/** The line in the lowest version that keeps all of it. A history that uses nothing new stays in its old format. */
export function encodeLine(line: Line): string {
  const texts = FORMATS.map((format, i) => format.safeParse({ ...line, v: i + 1 }).data).filter(Boolean)
    .map((stored) => JSON.stringify(stored));
  // A format drops the fields that it does not know, which makes its text shorter than the newest one's.
  const text = texts.find(({ length }) => length === texts.at(-1)?.length);
  if (text) return text;
  throw new Error(`No format can store this ${line.kind} line.`);
}

/**
 * Matches stored text wherever it may hold a string, in any letter case. JSON escapes some signs and spaces, so this
 * looks only for the longest stretch without those. It can also spell any character as `\u…`.
 */
export function mayHold(string: string): RegExp {
  const [longest = ""] = string.split(/[\s"\\/\p{Cc}]/u).sort((a, b) => b.length - a.length);
  return new RegExp(String.raw`${RegExp.escape(longest)}|\\u`, "i");
}
