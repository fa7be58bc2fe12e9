/** Finds the `:::question`, `:::review` and `:::chapter` blocks of a body. */
import { splitLines } from "../text.ts";

export interface BlockLine {
  number: number;
  text: string;
  /** Part of a code fence, its markers included. */
  fenced: boolean;
}

export interface Block {
  name: "question" | "review" | "chapter";
  /** What follows `:::question` with no space, such as `-multi`, in lower case. */
  suffix: string;
  /** The rest of the opening line. */
  title: string;
  first: number;
  last: number;
  /** Whether its last line is a closer. */
  isClosed: boolean;
  lines: BlockLine[];
}

const OPENER = /^(?:(?:[-*+]|\d{1,9}[.)])\s+)?:{3,}\s*(question|(?:review|chapter)(?![\w-]))([\w-]*):?(.*)/is;
const CLOSER = /^:{3,}$/;
const FENCE = /^(?:(?:[-*+]|\d{1,9}[.)])\s+)?(`{3,}(?=[^`]|$)|~{3,})(.*)/s;

/** A body's lines, each saying whether it belongs to a code fence, and the line of a fence left open. */
export function findFences(body: string): { lines: BlockLine[]; unclosed: number | null } {
  let open: { marker: string; line: number } | undefined;
  const lines: BlockLine[] = [];
  for (const text of splitLines(body)) {
    const number = lines.length + 1;
    const [, marker, info = ""] = FENCE.exec(text.trim()) ?? [];
    const inside = open !== undefined;
    if (open) {
      if (marker?.startsWith(open.marker) && !info && text.trim() === marker) open = undefined;
    } else if (marker && !(marker[0] === "`" && info.includes("`"))) open = { marker, line: number };
    lines.push({ number, text, fenced: inside || open !== undefined });
  }
  return { lines, unclosed: open?.line ?? null };
}

/** The blocks, and the line of an unclosed fence that swallowed a block or part of one. */
export function findBlocks(body: string): { blocks: Block[]; swallowedFrom: number | null } {
  const { lines, unclosed } = findFences(body);
  const blocks: Block[] = [];
  let block: Block | undefined;
  for (const line of lines) {
    const text = line.fenced ? "" : line.text.trim();
    const [, name, suffix = "", title = ""] = OPENER.exec(text) ?? [];
    if (name) {
      block = {
        name: name.toLowerCase() as Block["name"],
        suffix: suffix.toLowerCase(),
        title: title.trim(),
        first: line.number,
        last: line.number,
        isClosed: false,
        lines: [],
      };
      blocks.push(block);
    } else if (block) {
      block.last = line.number;
      block.isClosed = CLOSER.test(text);
      if (block.isClosed) block = undefined;
      else block.lines.push(line);
    }
  }
  const swallowed = unclosed &&
    (block || lines.slice(unclosed).some((line) => OPENER.test(line.text.trim())));
  return { blocks, swallowedFrom: swallowed ? unclosed : null };
}
