/** A script's question. It is given in parts, and none of them is read as Markdown. */
import type { ScriptQuestion } from "../requests.ts";
import { splitLines } from "../text.ts";
import type { ParsedQuestion } from "../wire.ts";
import { questionFromParts } from "./from_parts.ts";

/** Builds a script's question. It spans the whole body, so the window draws its card in place of the body. */
export function scriptQuestion({ prompt, context, choices }: ScriptQuestion, body: string): ParsedQuestion {
  return {
    ...questionFromParts({ prompt, choices: choices.map((label) => ({ label })) }),
    context,
    stopped: "a script waits for the answer",
    line: 2,
    last_line: splitLines(body).length,
    literal: true,
  };
}
