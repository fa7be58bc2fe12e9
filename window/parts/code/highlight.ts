import { TimedWorker } from "../../basics/timed_worker.ts";

/** A longer block stays plain, since its elements would take too long to lay out. A diff has few. */
const MOST_CHARACTERS = 30_000;

/** Gives the HTML of highlighted code, or null. */
export const highlighter: TimedWorker<{ code: string; language: string }, string> = new TimedWorker(
  "highlight_worker.js",
  2_000,
);

/** Colours the text of a block, in its turn. */
export async function highlight(element: HTMLElement, language: string): Promise<void> {
  const code = element.textContent;
  if (code.length > MOST_CHARACTERS && language !== "diff") return;
  if (code.includes("\x1b[")) return (await import("./log_colours.ts")).colourLogIn(element);
  const html = language && await highlighter.ask({ code, language }, () => element.isConnected);
  // New elements would take away what the person has selected to quote.
  if (html && !getSelection()?.containsNode(element, true)) element.innerHTML = html;
}
