/** OpenCode 2's forms, of which its questions are one kind, and its permissions. */
import { execFile } from "node:child_process";
import process from "node:process";
import {
  type AnswerOutcome,
  answerStrings,
  type Dialog,
  type QuestionAnswer,
} from "../../core/sessions/report.ts";
import { type Asked, type Offer, withoutAnswer } from "./dialogs.ts";
import { decisionOf, permissionDialog } from "./permission.ts";
import type { ToolInputs } from "./tool_inputs.ts";

interface Field {
  key: string;
  type: string;
  title?: string;
  description?: string;
  options?: { value: string; label: string; description?: string }[];
}

export interface Form extends Asked {
  title?: string;
  metadata?: { kind?: string };
  fields: Field[];
}

export interface ToolCall {
  messageID: string;
  id: string;
}

export interface PermissionAsked extends Asked {
  action: string;
  resources: string[];
  metadata?: { files?: { patch: string }[] };
  source?: ToolCall;
}

export interface Permissions {
  reply(
    request: { sessionID: string; requestID: string; decision: string; message?: string },
  ): Promise<unknown>;
}

/** How OpenCode's errors say that a dialog has closed. */
const CLOSED = /AlreadySettled|(Form|Permission)\W?NotFound|request not found/i;
/** How long `opencode api` may take, in milliseconds. */
const API_TIMEOUT = 10_000;

/** Some models number their calls afresh in each message. */
export function callKey({ messageID, id }: ToolCall): string {
  return `${messageID} ${id}`;
}

function valueOf({ type, options }: Field, answer: QuestionAnswer): string | string[] {
  const selected = answer.selected.map((chosen) =>
    options?.find(({ label }) => label === chosen)?.value ?? chosen
  );
  const strings = answerStrings({ ...answer, selected });
  return type === "multiselect" ? strings : strings.join(", ");
}

/** A plugin has no method for this, so it goes through OpenCode's own command. */
function replyToForm({ id, sessionID, fields }: Form, answers: QuestionAnswer[]): Promise<AnswerOutcome> {
  const answer = Object.fromEntries(fields.map((field, i) => [field.key, valueOf(field, answers[i]!)]));
  const args = [
    "api",
    "post",
    `/api/session/${sessionID}/form/${id}/reply`,
    "-d",
    JSON.stringify({ answer }),
  ];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { timeout: API_TIMEOUT, windowsHide: true }, (error, stdout, stderr) => {
      if (!error) resolve("taken");
      else if (CLOSED.test(stdout + stderr)) resolve("gone");
      // The error's own message quotes the command, and so would put the answer in the log.
      else reject(new Error(`"opencode api" ended with ${error.code ?? error.signal}.`));
    }).stdin?.end();
  });
}

export function formOffer(form: Form): Offer {
  if (form.metadata?.kind !== "question") {
    return {
      dialog: { kind: "question", title: form.title, onlyShown: "It is a form, and may ask for a secret." },
    };
  }
  const dialog: Dialog = {
    kind: "question",
    questions: form.fields.map(({ type, title, description, options = [] }) => ({
      prompt: description || title || "",
      choices: options.map(({ label, description }) => ({ label, description })),
      multi: type === "multiselect",
    })),
  };
  // `opencode api` talks to the background service, and to no other server.
  if (!process.argv.includes("--service")) {
    return {
      dialog: { ...dialog, onlyShown: "OpenCode 2 takes an answer only through its background service." },
    };
  }
  return { dialog, answer: (given) => replyToForm(form, "answers" in given ? given.answers : []) };
}

export function permissionOffer(
  asked: PermissionAsked,
  inputs: ToolInputs,
  permissions?: Permissions,
): Offer {
  const { id, sessionID, action, resources, metadata, source } = asked;
  const dialog = permissionDialog({
    action,
    resources,
    diff: metadata?.files?.map(({ patch }) => patch).join("\n"),
    input: inputs.of(sessionID, source && callKey(source)),
  });
  if (!permissions) return withoutAnswer(dialog);
  return {
    dialog,
    async answer(given) {
      try {
        await permissions.reply({ sessionID, requestID: id, ...decisionOf(given) });
        return "taken";
      } catch (error) {
        if (CLOSED.test(`${error}`)) return "gone";
        throw error;
      }
    },
  };
}
