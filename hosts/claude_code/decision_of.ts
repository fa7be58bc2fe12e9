/** The person's answer as the result of Claude Code's `PermissionRequest` hook. */
import type { DialogAnswer } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import type { Asked } from "./dialog_of.ts";
import type { Fields } from "./engine.ts";

export interface Decision {
  behavior: "allow" | "deny";
  message?: string;
  updatedInput?: Fields;
  updatedPermissions?: Fields[];
}

/** `mode` is the one that an approved plan leaves the session in. */
export function decisionOf(input: Fields, answer: DialogAnswer, mode?: string): Decision {
  if ("answers" in answer) {
    const answers = answer.answers.map(({ selected, ...words }, i) => {
      // The terminal quotes a label that holds a comma, since commas join the labels.
      const labels = selected.map((label) =>
        selected.length > 1 && label.includes(",") ? `"${label}"` : label
      );
      const asked = (input.questions as Asked[])[i];
      return [asked?.question, answerStrings({ ...words, selected: labels }).join(", ")];
    });
    // The model can write `annotations` into its own call, and Claude Code would pass them on as the person's notes.
    const { annotations: _forged, ...rest } = input;
    return { behavior: "allow", updatedInput: { ...rest, answers: Object.fromEntries(answers) } };
  }
  if (!answer.allow) {
    const reason = answer.reason && ` Their reason: ${answer.reason}`;
    return { behavior: "deny", message: `The person denied this in their Inbox.${reason}` };
  }
  if (!mode) return { behavior: "allow" };
  // A plan's dialog ignores an allow without `updatedInput`.
  return {
    behavior: "allow",
    updatedInput: {},
    updatedPermissions: [{ type: "setMode", mode, destination: "session" }],
  };
}
