// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Text with no control or direction characters but newline and tab, safe to print anywhere. */
export function printable(text: string): string {
  return splitLines(text).join("\n").replace(UNPRINTABLE, "\ufffd");
}

/** One printable line, ending in an ellipsis when it had more than `max` characters. */
export function oneLine(text: string, max: number): string {
  const characters = [...printable(text.trimStart().slice(0, max * 8).replace(/\s+/g, " ").trim())];
  return characters.length > max ? characters.slice(0, max - 1).join("") + "…" : characters.join("");
}

export function blockQuote(text: string): string {
  return splitLines(text).map((line) => `> ${line}`.trimEnd()).join("\n");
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
