/** Turns list items into labelled choices, and finds the ones that a recommendation names. */
import { normalText } from "./key.ts";
import type { Item } from "./parts.ts";
import type { Choice } from "../wire.ts";

const BOLD_NAME = /^(\*\*|__)([^*]+?)(?::\1|\1:)\s(.*)/s;
const ALL_BOLD = /^(\*\*|__)([^*]+)\1$/;
/** A dash in code, a link or an image is part of that. */
const SPAN_OR_DASH =
  /`[^`]*`|\[[^[\]]*\](?:\([^()]*\)|\[[^[\]]*\])|(\s(?:[—–-]|--)\s)|((?<![\d—])—+|(?<!—)—+(?![\d—]))/g;
const RECOMMENDED = / ?([*_]{0,2})[([（]recommended[)\]）]\1(?![([])/i;
/** A letter or a number at the start of a label, as in `A) Redis` and `Option A: Redis`. */
const LETTERED = /^(?:option )?\(?([a-z]|\d{1,2})(?:[.):] |$)/;

function splitLabel(text: string): [label: string, description: string] {
  const [, , name, rest = ""] = BOLD_NAME.exec(text) ?? [];
  if (name?.trim()) return [name.trim(), rest.trim()];
  // A dash with no spaces counts only where there is none with them.
  const dashes = [...text.matchAll(SPAN_OR_DASH)];
  const dash = dashes.find(([, spaced]) => spaced) ?? dashes.find(({ 2: bare, index }) => bare && index > 0);
  const label = text.slice(0, dash?.index).trim();
  return [ALL_BOLD.exec(label)?.[2] ?? label, dash ? text.slice(dash.index + dash[0].length).trim() : ""];
}

/** One choice for each distinct item, no two with the same label. Each comes with its item. */
export function readChoices(items: Item[], isMulti: boolean): Map<Choice, Item> {
  const marked = items.filter(({ text }) => RECOMMENDED.test(text) && text.replace(RECOMMENDED, "").trim());
  // In a single-choice question, two choices marked as recommended cancel out, and the mark stays in their labels.
  const recommended = new Set(isMulti || marked.length === 1 ? marked : []);
  const split = items.map((item) => {
    const whole = (recommended.has(item) ? item.text.replace(RECOMMENDED, "") : item.text).trim();
    return { item, whole, parts: splitLabel(whole) };
  });
  const byLabel = Map.groupBy(split, ({ parts }) => parts[0]);
  const choices = new Map<string, [Choice, Item]>();
  for (const { item, whole, parts } of split) {
    const [label, description] = byLabel.get(parts[0])?.length === 1 ? parts : [whole, ""];
    if (!label || choices.has(label)) continue;
    const words = [description, ...item.more].filter(Boolean).join("; ");
    const choice = {
      label,
      description: [words, ...item.code].join("\n").trim() || null,
      recommended: recommended.has(item),
      settled: item.settled,
    };
    choices.set(label, [choice, item]);
  }
  return new Map(choices.values());
}

const JOINER = /^ ?(?:,? ?(?:and |& |\+ )|[,;] ?)/;
const REASON = /^(?:$|[.,;:!](?: |$)| ?[(—–]| --? | (?:because|since|as|for|so|given) )/;

function comparable(text: string): string {
  return normalText(text.replace(/["“”]/g, ""));
}

/** What a recommendation may call a choice by its letter or number. */
function letterNames(label: string, marker: string | null): string[] {
  const [prefix = "", own] = LETTERED.exec(label) ?? [];
  const letter = own ?? marker?.toLowerCase();
  const rest = label.slice(prefix.length);
  const forms = letter
    ? [letter, `option ${letter}`, `${letter})`, `(${letter})`, `${letter}.`, `${letter}:`]
    : [];
  return [...forms, ...forms.map((form) => `${form} ${rest}`), ...own && rest ? [rest] : []];
}

/** The choices that a recommendation lists before any reason; none when it says something else. */
export function namedChoices(recommendation: string, choices: Map<Choice, Item>): Choice[] {
  const exact = choices.keys().find(({ label }) => label === recommendation);
  if (exact) return [exact];
  const labels = [...choices.keys()].map((choice) => ({ choice, name: comparable(choice.label) }));
  // With choices such as "2 workers" and "4 workers", a bare 2 does not mean the second choice.
  const hasAmounts = labels.some(({ name }) => /^\d/.test(name) && !LETTERED.test(name));
  const letters = labels.flatMap(({ choice, name }) =>
    letterNames(name, choices.get(choice)?.marker ?? null).map((name) => ({ choice, name }))
  ).filter(({ name }) => !hasAmounts || !/^\d+\.?$/.test(name));
  // The longest name is tried first, and of two that are equal, the label.
  const names = [...labels, ...letters].filter(({ name }) => name).sort((a, b) =>
    b.name.length - a.name.length
  );
  const named: Choice[] = [];
  let rest = comparable(recommendation);
  for (let text = rest;; text = rest.replace(JOINER, "")) {
    const found = names.find(({ choice, name }) => {
      const after = text.slice(name.length);
      return text.startsWith(name) && !named.includes(choice) && (REASON.test(after) || JOINER.test(after));
    });
    if (!found) return REASON.test(rest) ? named : [];
    named.push(found.choice);
    rest = text.slice(found.name.length);
  }
}
