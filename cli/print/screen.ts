/** Fits text to the terminal, and colours it there. */
import { styleText } from "node:util";
import stringWidth from "string-width";
import { oneLine, printable } from "../../core/text.ts";

type Style = "bold" | "dim" | "red" | "yellow" | "green";

/** A pipe has no width to fit. */
export function columns(): number {
  return Deno.stdout.isTerminal() && Deno.consoleSize().columns || Infinity;
}

/** Anybody's text, made printable and then styled, so that the only escapes in it are these. */
export function paint(style: Style | null, text: string): string {
  const plain = printable(text);
  return style && Deno.stdout.isTerminal() && !Deno.noColor
    ? styleText(style, plain, { validateStream: false })
    : plain;
}

/** One line of exactly that many cells. */
export function fit(text: string, width: number): string {
  const line = oneLine(text, 500);
  let shown = line;
  if (stringWidth(line) > width) {
    shown = "";
    for (const { segment } of new Intl.Segmenter().segment(line)) {
      if (stringWidth(`${shown}${segment}…`) > width) break;
      shown += segment;
    }
    shown += "…";
  }
  return shown + " ".repeat(Math.max(0, width - stringWidth(shown)));
}

export function widest(texts: string[]): number {
  return Math.max(0, ...texts.map((text) => stringWidth(oneLine(text, 500))));
}
