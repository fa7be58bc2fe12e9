/** OpenCode 1's questions and permissions. */
import { type AnswerOutcome, answerStrings, type Dialog } from "../../core/sessions/report.ts";
import { type Asked, type Offer, withoutAnswer } from "./dialogs.ts";
import { decisionOf, permissionDialog } from "./permission.ts";
import type { ToolInputs } from "./tool_inputs.ts";

/** The private HTTP client inside the plugin's client, which itself has no method for questions. */
export interface Http {
  post(request: { url: string; body: object }): Promise<{ error?: unknown; response?: { status: number } }>;
}

export interface QuestionAsked extends Asked {
  questions: {
    question: string;
    options: { label: string; description?: string }[];
    multiple?: boolean;
    custom?: boolean;
  }[];
}

export interface PermissionAsked extends Asked {
  permission: string;
  patterns: string[];
  metadata?: { diff?: string };
  tool?: { callID: string };
}

async function reply(http: Http, url: string, body: object): Promise<AnswerOutcome> {
  const { error, response } = await http.post({ url, body });
  if (response?.status === 404) return "gone";
  if (error) throw new Error(`OpenCode refused ${url}.`, { cause: error });
  return "taken";
}

export function questionOffer({ id, questions }: QuestionAsked, http?: Http): Offer {
  const dialog: Dialog = {
    kind: "question",
    questions: questions.map(({ question, options, multiple }) => ({
      prompt: question,
      choices: options,
      multi: multiple,
    })),
    // Inbox always lets the person type, and such a dialog could take their words for a yes.
    onlyShown: questions.some(({ custom }) => custom === false)
      ? "It takes only its own choices."
      : undefined,
  };
  if (!http) return withoutAnswer(dialog);
  return {
    dialog,
    answer: (given) =>
      reply(http, `/question/${id}/reply`, {
        answers: "answers" in given && given.answers.map(answerStrings),
      }),
  };
}

export function permissionOffer(asked: PermissionAsked, inputs: ToolInputs, http?: Http): Offer {
  const dialog = permissionDialog({
    action: asked.permission,
    resources: asked.patterns,
    diff: asked.metadata?.diff,
    input: inputs.of(asked.sessionID, asked.tool?.callID),
  });
  if (!http) return withoutAnswer(dialog);
  return {
    dialog,
    answer(given) {
      const { decision, message } = decisionOf(given);
      return reply(http, `/permission/${asked.id}/reply`, { reply: decision, message });
    },
  };
}
