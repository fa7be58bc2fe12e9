// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Text with no control or direction characters but newline and tab, safe to print anywhere. */
export function printable(text: string): string {
  return splitLines(text).join("\n").replace(UNPRINTABLE, "\ufffd").toWellFormed();
}

function spelled(character: string): string {
  return `⟨U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** Text in which every character that would not show, or would reorder others, is spelled out, such as ⟨U+202E⟩. */
export function spelledOut(text: string): string {
  return text.replace(/(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu, spelled);
}

/** The same for a line of a file, where emoji and the joiners of other scripts have to stay as they are. */
export function controlsSpelledOut(line: string): string {
  return line.replace(
    /(?:(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+/gu,
    (run, at: number) => {
      const isJoiner = /^(?:\ufe0f\u200d?|\u200c|\u200d)$/.test(run) && line.charCodeAt(at - 1) > 0x7f;
      return isJoiner ? run : [...run].map(spelled).join("");
    },
  );
}

let graphemes: Intl.Segmenter | undefined;

/** The start of a text, at most `units` UTF-16 code units long, cut between graphemes. */
export function cut(text: string, units: number): string {
  if (text.length <= units) return text;
  // Whether a grapheme ends here depends only on what came before, and on the next character.
  const segments = (graphemes ??= new Intl.Segmenter()).segment(text.slice(0, units + 2));
  return text.slice(0, segments.containing(units)?.index);
}

/** One printable line, ending in an ellipsis when it had more than `max` characters. */
export function oneLine(text: string, max: number): string {
  const line = printable(cut(text.trimStart(), max * 8).replace(/\s+/g, " ").trim());
  const characters = [...line];
  return characters.length > max ? `${cut(line, characters.slice(0, max - 1).join("").length)}…` : line;
}

/** A text without the empty lines at its start and its end. */
export function trimNewlines(text: string): string {
  // The lookbehind keeps a long run of newlines from being scanned once for each of them.
  return text.replace(/^\n+|(?<!\n)\n+$/g, "");
}

export function blockQuote(text: string): string {
  return splitLines(text).map((line) => `> ${line}`.trimEnd()).join("\n");
}

/** A text as a Markdown code block, which nothing in it can end. */
export function fenced(text: string): string {
  const longest = text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** Words as one command for a POSIX shell. A backslash stands outside the quotes, since fish reads it inside them. */
export function shellLine(words: string[]): string {
  return words.map((word) => /^[\w./=:@+-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`)
    .join(" ");
}

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

export function ageText(at: Date, now: number): string {
  const minutes = Math.floor((now - at.getTime()) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  if (minutes < 14 * 24 * 60) return `${Math.floor(minutes / (24 * 60))}d`;
  const year = at.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return at.toLocaleDateString(undefined, { month: "short", day: "numeric", year });
}

/** How long something has lasted, such as 45s or 3m 20s. */
export function elapsedText(since: string, now: number): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(since)) / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours ? `${hours}h ${minutes}m` : `${minutes ? `${minutes}m ` : ""}${seconds % 60}s`;
}

/** Ten at most, and a count of the rest. */
export function firstWarnings(warnings: string[]): string[] {
  return warnings.length > 10 ? [...warnings.slice(0, 10), `And ${warnings.length - 10} more.`] : warnings;
}
