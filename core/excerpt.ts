/** The excerpt of a search hit in a text that is Markdown. It shows the words without their markup. */
import { plainLine } from "./prose.ts";
import { type BlockLine, findFences } from "./questions/blocks.ts";
import { excerptOf, matchesIn, searchForm } from "./search.ts";
import { splitLines } from "./text.ts";

/** How many characters are read on each side of the match. Finding pairs of marks takes quadratic time, so it must be bounded. */
const REACH = 2_000;

/** The marks at the start of a line: of quotes, items, tasks and headings, and of a quote's alert. */
const LINE_MARKS = /^(?:\s*(?:>|\[!\w+\]|(?:[-*+]|\d{1,9}[.)]|\[[ x]?\]|#{1,6})(?=\s|$)))*\s*/i;
/** A rule, the underline of a heading, or the line under a table's head. */
const RULE = /^[-=*_|:\s]*$/;
/** The start of a line that opens or closes a block, and that opens or closes a fence. Each has a name, or none. */
const BLOCK_MARK = /^:{3,}\s*([\w-]*):?/;
const FENCE_MARK = /^(?:`{3,}|~{3,})(.*)/;
/** Code, which is passed over, or a link or an image with its text and its address or label. */
const CODE_OR_LINK =
  /`+[^`]+`+|!?\[((?:[^[\]]|\[[^[\]]*\])*)\]\(((?:[^()]|\([^()]*\))*)\)|(?<![\w\]])!?\[([^[\]]+)\]\[([^[\]]*)\]/g;

/** The lines within reach of a place in the text. The first and the last may be cut. */
function linesAround(markdown: string, at: number): BlockLine[] {
  const before = splitLines(markdown.slice(0, Math.max(0, at - REACH)));
  const cutOff = before.at(-1) ?? "";
  // A cut within inline code would make each later backtick pair with the wrong one.
  const reopened = (cutOff.match(/`+/g)?.length ?? 0) % 2 ? "` " : "";
  return findFences(markdown.slice(0, at + REACH)).lines.slice(before.length - 1)
    .map((line, i) => i ? line : { ...line, text: reopened + line.text.slice(cutOff.length) });
}

/** What a reader does not see, such as a link's address, is left out unless `isSought` is true of it. */
function plainText(lines: BlockLine[], isSought: (text: string) => boolean): string {
  const ifSought = (hidden: string): string => isSought(hidden) ? ` ${hidden}` : "";
  const paragraphs: { text: string; fenced: boolean }[] = [];
  for (const { text: whole, fenced } of lines) {
    const bare = whole.replace(LINE_MARKS, "");
    const mark = FENCE_MARK.exec(bare) ?? (fenced ? null : BLOCK_MARK.exec(bare));
    const text = mark
      ? ifSought(mark[1] ?? "") + bare.slice(mark[0].length)
      : fenced
      ? whole
      : bare.replace(RULE, "").replace(/\s#+\s*$/, "");
    // Emphasis, code and links can go on over the end of a line.
    const last = paragraphs.at(-1);
    if (last?.fenced === fenced && text && text === whole.trimStart()) last.text += ` ${text}`;
    else paragraphs.push({ text, fenced });
  }
  const withoutLinks = (text: string): string =>
    text.replace(CODE_OR_LINK, (code, ...[inline, address, named, label]: (string | undefined)[]) => {
      const shown = inline ?? named;
      return shown === undefined ? code : shown + ifSought(address ?? label ?? "");
    });
  return paragraphs.map(({ text, fenced }) => fenced ? text : plainLine(withoutLinks(text), text.length))
    .join(" ");
}

/** As `excerptOf`. A search for markup itself, such as `**`, gets the text as it was written. */
export function markdownExcerpt(markdown: string, pattern: RegExp): string {
  const [match] = matchesIn(markdown, pattern);
  const isSought = (text: string): boolean => pattern.test(searchForm(text));
  const plain = plainText(linesAround(markdown, match?.[0] ?? 0), isSought);
  return excerptOf(match && !isSought(plain) ? markdown : plain, pattern);
}
