/** Turns a stored line of any version into a `Line`, and back. An upgrade rewrites no log. */
import * as z from "zod";
import { fieldsOf } from "../../core/input.ts";
import type { Line } from "../../core/thread/records.ts";
import { format1 } from "./format_1.ts";

/** One schema for each `v`, oldest first. */
const FORMATS: readonly z.ZodType<Line>[] = [z.compile(format1)];

/** Why a text is no line. A crash leaves `not_json`, and only at the end of a file. */
export type Unreadable = "not_json" | "invalid" | "newer";

export function decodeLine(text: string): Line | Unreadable {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return "not_json";
  }
  const { v } = fieldsOf(json);
  if (typeof v !== "number") return "invalid";
  return v > FORMATS.length ? "newer" : FORMATS[v - 1]?.safeParse(json).data ?? "invalid";
}

/** The line in the lowest version that takes it, so that an older release can still read most of a log. */
export function encodeLine(line: Line): string {
  for (const [i, format] of FORMATS.entries()) {
    const { data } = format.safeParse({ ...line, v: i + 1 });
    if (data) return JSON.stringify(data);
  }
  throw new Error(`No format can store this ${line.kind} line.`);
}

/** Matches stored text wherever it may hold one of these strings, in any letter case. JSON can spell any character as `\u…`. */
export function mayHold(strings: string[]): RegExp {
  const spelled = strings.map((each) => RegExp.escape(JSON.stringify(each).slice(1, -1)));
  return new RegExp([...spelled, String.raw`\\[u/]`].join("|"), "i");
}
