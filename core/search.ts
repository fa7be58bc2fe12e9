/** What a search looks for, and where a text holds it. */
import { oneLine } from "./text.ts";

/** A word, or a phrase in quotes. A quote inside a word, as in `a="b"`, is part of the word. */
const TERM = /["“„]([^"“”]*)(?:["“”]|$)|\S+/g;
const NOT_ASCII = /[^\p{ASCII}]+/gu;
/** Only the marks of Latin, Greek and Cyrillic letters. Those of other scripts make another letter. */
const ACCENTS = /[\u0300-\u036f]/g;
/** A run of ASCII, or another character with the marks that normalizing joins to it. */
const PIECE = /\p{ASCII}+|.[\p{M}\uff9e\uff9f\u1160-\u11ff]*/gsu;
/** In characters. */
const EXCERPT = { whole: 160, beforeMatch: 24 };

/** The text without differences of width or accent. ASCII stays as it is, so compare it in any letter case. */
export function searchForm(text: string): string {
  return text.replace(
    NOT_ASCII,
    (run) => run.normalize("NFKD").replace(ACCENTS, "").toUpperCase().normalize(),
  );
}

/** The words and phrases of a query, in their search form. One that has neither, such as a lone quote, is taken as typed. */
export function termsOf(query: string): string[] {
  const form = searchForm(query).trim();
  const terms = [...form.matchAll(TERM)].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
  return terms.length ? [...new Set(terms)] : [form || query];
}

/** Finds any of the terms in the search form of a text. */
export function patternOf(terms: string[]): RegExp {
  return new RegExp(terms.map((term) => term.split(/\s+/).map(RegExp.escape).join("\\s+")).join("|"), "i");
}

/** The start and the end of each match, as places in the original text. */
export function* matchesIn(text: string, pattern: RegExp): Generator<[number, number]> {
  const pieces = text.matchAll(PIECE);
  let [piece, form, start, formStart] = ["", "", 0, 0];
  /** Where the character at a place in the search form came from. Each call asks for a later place. */
  function originOf(place: number): [number, number] {
    while (place >= formStart + form.length && start < text.length) {
      [start, formStart] = [start + piece.length, formStart + form.length];
      piece = pieces.next().value?.[0] ?? "";
      form = searchForm(piece);
    }
    const at = start + place - formStart;
    return /^\p{ASCII}/u.test(piece) ? [at, at + 1] : [start, start + piece.length];
  }
  for (const { 0: found, index } of searchForm(text).matchAll(new RegExp(pattern, "gi"))) {
    yield [originOf(index)[0], originOf(index + found.length - 1)[1]];
  }
}

/** One line from just before the first match, or from the start of a text that has none. */
export function excerptOf(text: string, pattern: RegExp): string {
  const [[start] = [0]] = matchesIn(text, pattern);
  if (start <= EXCERPT.beforeMatch) return oneLine(text, EXCERPT.whole);
  // The cut may fall inside a word or a surrogate pair, so drop that broken piece.
  const lead = text.slice(start - EXCERPT.beforeMatch, start).replace(/^\S*\s+|^\p{Cs}/u, "");
  return oneLine(`…${lead}${text.slice(start)}`, EXCERPT.whole);
}
