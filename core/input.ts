import type { core } from "zod";
import { invalid } from "./errors.ts";
import { oneLine } from "./text.ts";

/** A schema of zod or of zod/mini. */
export type Schema<T> = core.$ZodType<T> & {
  safeParse(value: unknown): core.util.SafeParseResult<NoInfer<T>>;
};

function faultText(issue: core.$ZodIssue): string {
  if (issue.code !== "too_big" || !["array", "string"].includes(issue.origin)) {
    return oneLine(issue.message, 200);
  }
  const unit = issue.origin === "string" ? "characters" : String(issue.path.at(-1) ?? "items");
  return `That is over the limit of ${issue.maximum} ${unit}`;
}

/** The value as its schema reads it, or a validation error that names the first wrong field. */
export function parseInput<T>(schema: Schema<T>, value: unknown, advice = ""): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  const field = issue.path.join(".") || "input";
  throw invalid(field, `${field}: ${faultText(issue)}. ${advice}`.trim());
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's fields. Anything else has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** A string with something in it. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

/** Models send `null` or "" for what they mean to leave out, and JSON text for other types. */
export function loosely(value: unknown, type: unknown): unknown {
  if (value === null || value === "") return undefined;
  if (type === "string") return typeof value === "number" ? `${value}` : value;
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value) ?? undefined;
  } catch {
    return type === "array" ? [value] : value;
  }
}
