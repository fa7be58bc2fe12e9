/** Turns list items into labelled choices, and finds the ones that a recommendation names. */
import { normalText } from "./key.ts";
import type { Item } from "./parts.ts";
import type { Choice } from "../wire.ts";

const BOLD_NAME = /^(\*\*|__)([^*]+?)(?::\1|\1:)\s(.*)/s;
const ALL_BOLD = /^(\*\*|__)([^*]+)\1$/;
/** A dash in code, a link or an image is part of that. */
const SPAN_OR_DASH = /`[^`]*`|\[[^[\]]*\](?:\([^()]*\)|\[[^[\]]*\])|(\s[—–-]\s)/g;

function splitLabel(text: string): [label: string, description: string] {
  const [, , name, rest = ""] = BOLD_NAME.exec(text) ?? [];
  if (name?.trim()) return [name.trim(), rest.trim()];
  const dash = text.matchAll(SPAN_OR_DASH).find(([, dash]) => dash);
  const label = text.slice(0, dash?.index).trim();
  return [ALL_BOLD.exec(label)?.[2] ?? label, dash ? text.slice(dash.index + 3).trim() : ""];
}

/** One choice for each distinct item, no two with the same label. */
export function readChoices(items: Item[]): Choice[] {
  const split = items.map((item) => ({ item, whole: item.text.trim(), parts: splitLabel(item.text.trim()) }));
  const byLabel = Map.groupBy(split, ({ parts }) => parts[0]);
  const choices = new Map<string, Choice>();
  for (const { item, whole, parts } of split) {
    const [label, description] = byLabel.get(parts[0])?.length === 1 ? parts : [whole, ""];
    if (!label || choices.has(label)) continue;
    const words = [description, ...item.more].filter(Boolean).join("; ");
    choices.set(label, {
      label,
      description: [words, ...item.code].join("\n").trim() || null,
      recommended: false,
      settled: item.settled,
    });
  }
  return [...choices.values()];
}

const JOINER = /^ ?(?:,? ?(?:and |& |\+ )|[,;] ?)/;
const REASON = /^(?:$|[.,;:!](?: |$)| ?[(—–]| --? | (?:because|since|as|for|so|given) )/;

function comparable(text: string): string {
  return normalText(text.replace(/["“”]/g, ""));
}

/** The choices that a recommendation lists before any reason; none when it says something else. */
export function namedChoices(recommendation: string, choices: Choice[]): Choice[] {
  const exact = choices.find(({ label }) => label === recommendation);
  if (exact) return [exact];
  const left = new Set(
    choices.map((choice) => ({ choice, name: comparable(choice.label) }))
      .filter(({ name }) => name)
      .sort((a, b) => b.name.length - a.name.length),
  );
  const named: Choice[] = [];
  let rest = comparable(recommendation);
  for (let text = rest;; text = rest.replace(JOINER, "")) {
    const found = left.values().find(({ name }) => {
      const after = text.slice(name.length);
      return text.startsWith(name) && (REASON.test(after) || JOINER.test(after));
    });
    if (!found) return REASON.test(rest) ? named : [];
    left.delete(found);
    named.push(found.choice);
    rest = text.slice(found.name.length);
  }
}
