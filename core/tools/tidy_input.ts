/** A tool's input as models and hosts really write it. What cannot be meant counts as left out, and the result says so. */
import { loosely } from "../input.ts";
import { firstWarnings, oneLine } from "../text.ts";
import { CALLER_FIELDS, type Field, type ToolSpec } from "./specs.ts";

/** What a model writes into a field that it feels bound to fill. */
const FILLER = /^\W*(?:omit(?:ted)?|none|null|nil|undefined|unset|n\/a|leave out|<[^<>]*>)?\W*$/i;
/** Matches anything that resembles an id. A mistyped id is kept and refused later, and any other text counts as left out. */
const ID = /msg_|[0-9a-z]{20}/i;

function cannotBeMeant(value: unknown, field: Field): boolean {
  if (typeof value === "number") return value < (field.minimum ?? -Infinity);
  if (typeof value !== "string") return field.type === "string" && value === false;
  if (field.holds === "id") return !ID.test(value);
  // "." is a path, and "null" can be searched for.
  return field.holds === "words"
    ? value === "OMIT"
    : value.length < 20 && /\w|^\s*$|^-+$/.test(value) && FILLER.test(value);
}

export function tidyInput(
  { name, fields, required }: ToolSpec,
  given: Record<string, unknown>,
): { input: Record<string, unknown>; warnings: string[] } {
  const known = new Map(Object.entries<Field>({ ...fields, ...CALLER_FIELDS }));
  const input: Record<string, unknown> = {};
  const warnings: string[] = [];
  function isKept(key: string, value: unknown, field: Field): boolean {
    if (required.includes(key) || !cannotBeMeant(value, field)) return true;
    warnings.push(`${key}: ${oneLine(JSON.stringify(value), 40)} cannot be meant, so it counts as left out.`);
    return false;
  }
  for (const [key, raw] of Object.entries(given)) {
    const field = known.get(key);
    const value = loosely(raw, field?.type);
    if (value === undefined) continue;
    if (!field) {
      warnings.push(`${oneLine(JSON.stringify(key), 40)} was ignored: ${name} has no such argument.`);
    } else if (Array.isArray(value) && field.items) {
      input[key] = value.filter((item) => isKept(key, item, field.items!));
    } else if (isKept(key, value, field)) input[key] = value;
  }
  return { input, warnings: firstWarnings(warnings) };
}
