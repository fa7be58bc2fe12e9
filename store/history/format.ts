/** Turns a stored line of any version into a `Line`, and back. An upgrade rewrites no log. */
import * as z from "zod";
import { fieldsOf } from "../../core/input.ts";
import type { Line } from "../../core/thread/records.ts";
import { current } from "../../core/thread/formats/current.ts";
import { format1 } from "../../core/thread/formats/format_1.ts";
import { format2 } from "../../core/thread/formats/format_2.ts";
import { format3 } from "../../core/thread/formats/format_3.ts";

/** One schema for each `v`, oldest first. */
const FORMATS: readonly z.ZodType<Line>[] = [format1, format2, format3];
/** Each is compiled at its first line, so that a start does not wait for that. */
const compiled = new Map<z.ZodType<Line>, z.ZodType<Line>>();

/** Why a text cannot be read as a line. `cut_off` is what a crash leaves at the end of a file: only the start of a line. */
export type Unreadable = "cut_off" | "invalid" | "newer";

export function decodeLine(text: string): Line | Unreadable {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    // A post whose end is intact was not cut off by a crash, so somebody has damaged it by hand.
    return text.includes('"body":') && text.trimEnd().endsWith('"}}') ? "invalid" : "cut_off";
  }
  const { v } = fieldsOf(json);
  if (typeof v !== "number") return "invalid";
  const format = FORMATS[v - 1];
  if (!format) return v > FORMATS.length ? "newer" : "invalid";
  return compiled.getOrInsertComputed(format, (each) => z.compile(each)).safeParse(json).data ?? "invalid";
}

/** A copy of a schema, or of a part of one, in which every object refuses the fields that it does not know. */
function strict<Part>(part: Part): Part {
  const strictFields = <Fields extends object>(fields: Fields): Fields =>
    Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, strict(field)])) as Fields;
  if (part instanceof z.ZodObject) return z.strictObject(strictFields(part.shape)) as Part;
  if (part instanceof z.ZodType) return part.clone(strictFields(part.def));
  return Array.isArray(part) ? part.map(strict) as Part : part;
}

/** It is compiled at the first write, so that a start does not wait for that. */
let written: z.ZodType | undefined;
const VERSIONS = new Map(current.options.map(({ shape }) => [shape.kind.value, shape.v.value]));

/** The text of a line in the current format. It throws for a field that the format lacks, which would otherwise be lost. */
export function encodeLine(line: Line): string {
  written ??= z.compile(strict(current));
  const { data, error } = written.safeParse({ ...line, v: VERSIONS.get(line.kind) });
  if (error) throw new Error(`This ${line.kind} line cannot be stored. ${z.prettifyError(error)}`);
  return JSON.stringify(data);
}

/**
 * Matches stored text wherever it may hold a string, in any letter case. JSON escapes some signs and spaces, so this
 * looks only for the longest stretch without those. It can also spell any character as `\u…`.
 */
export function mayHold(string: string): RegExp {
  const [longest = ""] = string.split(/[\s"\\/\p{Cc}]/u).sort((a, b) => b.length - a.length);
  return new RegExp(String.raw`${RegExp.escape(longest)}|\\u`, "i");
}
