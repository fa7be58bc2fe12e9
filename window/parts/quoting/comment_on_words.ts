/** A comment is stored by its lines, one for each place. So the words that were selected are quoted in its text. */
import { effect } from "@preact/signals";
import { blockQuote } from "../../../core/text.ts";
import { type Comments, isSamePlace } from "../../state/unsent/comments.ts";

/** In characters. The agent gets the lines whole, so the two ends of a long selection are enough to find it. */
const QUOTED_END = 300;

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

function shortened(words: string): string {
  return words.length > 2 * QUOTED_END
    ? `${words.slice(0, QUOTED_END)} […] ${words.slice(-QUOTED_END)}`.toWellFormed()
    : words;
}

/** Quotes words at the end of the comment that has just been begun on `lines`. A quote that gets no remark is taken out again. */
export function quoteInComment(comments: Comments, words: string, lines: string): void {
  const place = comments.writingAt.peek()!;
  const before = comments.textAt(place);
  if (!before && lettersOf(words) === lettersOf(lines)) return;
  const quoted = `${before && `${before.trimEnd()}\n\n`}${blockQuote(shortened(words.trim()))}\n\n`;
  comments.write(place, quoted);
  effect(function (this: { dispose(): void }) {
    const isUntouched = comments.textAt(place) === quoted;
    if (isUntouched && isSamePlace(place, comments.writingAt.value)) return;
    this.dispose();
    if (!isUntouched) return;
    // Erasing a text leaves its box open, which would close the box that the person has gone on to.
    const blankAt = comments.blankAt.peek();
    comments.write(place, before);
    comments.blankAt.value = blankAt;
  });
}
