import type { DialogQuestion } from "../sessions/report.ts";
import type { ParsedQuestion } from "../wire.ts";
import { questionKey } from "./key.ts";

/** A question that a script or a host gives in parts. It has no Markdown block, and so no recommendation or stakes. */
export function questionFromParts({ prompt, choices, multi }: DialogQuestion): ParsedQuestion {
  const kind = !choices.length ? "text" : multi ? "multi" : "single";
  return {
    key: questionKey(kind, prompt),
    position: 1,
    kind,
    prompt,
    context: "",
    choices: choices.map(({ label, description }) => (
      { label, description: description || null, recommended: false, settled: false }
    )),
    recommendation: null,
    suggested_text: null,
    stopped: null,
    holds_up: [],
    line: 1,
    first_line: 1,
    last_line: 1,
  };
}
