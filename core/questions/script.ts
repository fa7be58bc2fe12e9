/** A script's question. It is given in parts, and none of them is read as Markdown. */
import type { ScriptQuestion } from "../requests.ts";
import { splitLines } from "../text.ts";
import type { ParsedQuestion } from "../wire.ts";
import { questionKey } from "./key.ts";

/** Builds a script's question. It spans the whole body, so the window draws its card in place of the body. */
export function scriptQuestion({ prompt, context, choices }: ScriptQuestion, body: string): ParsedQuestion {
  const kind = choices.length ? "single" : "text";
  return {
    key: questionKey(kind, prompt),
    position: 1,
    kind,
    prompt,
    context,
    choices: choices.map((label) => ({ label, description: null, recommended: false, settled: false })),
    recommendation: null,
    suggested_text: null,
    stopped: "a script waits for the answer",
    holds_up: [],
    line: 2,
    first_line: 1,
    last_line: splitLines(body).length,
    literal: true,
  };
}
