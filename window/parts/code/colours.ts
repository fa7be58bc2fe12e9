/** The colours of a file's lines: its syntax or a log's own, and the words that a change touched. */
import { diffWordsWithSpace } from "diff";
import type { CodeLine } from "../../../core/review/lines.ts";
import { highlighter } from "./highlight.ts";
import { logPieces } from "./log_colours.ts";
import { byLine, type Piece } from "./pieces.ts";

/** Past these, code stays plain and a line shows as changed as a whole. */
const MOST = { characters: 200_000, lineCharacters: 2_000, edits: 100 };
const LANGUAGES: Record<string, string> = { htm: "xml", vue: "xml", svelte: "xml", jsonl: "json", lock: "" };

export function languageOf(path: string): string {
  const extension = path.split(/[./\\]/).at(-1)?.toLowerCase() ?? "";
  return Object.hasOwn(LANGUAGES, extension) ? LANGUAGES[extension]! : extension;
}

function piecesIn(html: string): Piece[] {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  const pieces: Piece[] = [];
  while (walker.nextNode()) {
    pieces.push({
      text: walker.currentNode.textContent!,
      class: walker.currentNode.parentElement?.className,
    });
  }
  return pieces;
}

/** The pieces of neighbouring lines of one side. A line that stays plain has none. */
export async function syntaxOf(lines: CodeLine[], language: string): Promise<[CodeLine, Piece[]][]> {
  const code = lines.map(({ text }) => text).join("\n");
  const html = code.length <= MOST.characters && await highlighter.ask({ code, language }, () => true);
  const coloured = html ? byLine(piecesIn(html)) : [];
  // HTML has no way to hold some control characters, and the colours must never change a line.
  return lines.map((line, i): [CodeLine, Piece[]] => [line, coloured[i] ?? []])
    .filter(([line, pieces]) => pieces.map(({ text }) => text).join("") === line.text);
}

export function logColoursOf(lines: CodeLine[]): [CodeLine, Piece[]][] {
  const coloured = byLine(logPieces(lines.map(({ text }) => text).join("\n")));
  return coloured.length === lines.length ? lines.map((line, i) => [line, coloured[i]!]) : [];
}

/** A changed line, with the words marked that its partner on the other side lacks. */
export function changedWords(line: CodeLine, partner?: CodeLine): Piece[] {
  if (!partner || line.text.length + partner.text.length > MOST.lineCharacters) return [];
  const isNew = line.change === "added";
  const [before, after] = isNew ? [partner, line] : [line, partner];
  const changes = diffWordsWithSpace(before.text, after.text, { maxEditLength: MOST.edits }) ?? [];
  const kept = changes.filter(({ added, removed }) => !added && !removed).map(({ value }) => value.trim())
    .join("");
  // In lines that share little, the marks would only be noise.
  if (kept.length < Math.min(before.text.trim().length, after.text.trim().length) / 3) return [];
  return changes.filter(({ added, removed }) => isNew ? !removed : !added)
    .map(({ value, added, removed }) => ({ text: value, class: added || removed ? "changed" : undefined }));
}
