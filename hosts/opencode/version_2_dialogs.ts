/** OpenCode 2's forms, of which its questions are one kind, and its permissions. */
import { homedir } from "node:os";
import { resolve } from "node:path";
import { parsePatch } from "diff";
import type { AnswerOutcome, Dialog, QuestionAnswer } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import { fieldNotes } from "../card.ts";
import { type Asked, headingNotes, type Offer } from "./dialogs.ts";
import type { FileChange } from "./file_changes.ts";
import { offerOf } from "./permission.ts";
import { IS_SERVICE, postToService } from "./service.ts";
import type { ToolCall, ToolCalls, ToolInput } from "./tool_calls.ts";

interface Field {
  key: string;
  type: string;
  title?: string;
  description?: string;
  url?: string;
  options?: { value: string; label: string; description?: string }[];
}

export interface Form extends Asked {
  title?: string;
  metadata?: { kind?: string; message?: string; server?: string };
  fields: Field[];
}

export interface CallId {
  messageID: string;
  id: string;
}

interface ChangedFile {
  /** Where the file ends up. The head of its patch names where it is. */
  file: string;
  patch: string;
  status: string;
}

export interface PermissionAsked extends Asked {
  action: string;
  resources: string[];
  /** `input` has the arguments of an MCP tool. */
  metadata?: { files?: ChangedFile[]; filepath?: string; diff?: string; input?: ToolInput };
  /** A plugin's reason for asking. */
  message?: string;
  /** What "Always allow" would grant, which Inbox does not offer. */
  save?: string[];
  source?: CallId;
}

export interface Permissions {
  reply(
    request: { sessionID: string; requestID: string; decision: string; message?: string },
  ): Promise<unknown>;
}

/** How OpenCode's errors say that a dialog has closed. */
const CLOSED = /AlreadySettled|(Form|Permission)\W?NotFound|request not found/i;

/** Some models number their calls afresh in each message. */
export function callKey({ messageID, id }: CallId): string {
  return `${messageID} ${id}`;
}

function valueOf({ type, options }: Field, answer: QuestionAnswer): string | string[] {
  const selected = answer.selected.map((chosen) =>
    options?.find(({ label }) => label === chosen)?.value ?? chosen
  );
  const strings = answerStrings({ ...answer, selected });
  return type === "multiselect" ? strings : strings.join(", ");
}

async function replyToForm(
  { id, sessionID, fields }: Form,
  answers: QuestionAnswer[],
): Promise<AnswerOutcome> {
  const answer = Object.fromEntries(fields.map((field, i) => [field.key, valueOf(field, answers[i]!)]));
  const response = await postToService(`/api/session/${sessionID}/form/${id}/reply`, { answer });
  const text = await response.text();
  if (response.ok) return "taken";
  if (CLOSED.test(text)) return "gone";
  throw new Error(`OpenCode refused the answer with ${response.status}.`);
}

function formDialog({ title, metadata = {}, fields }: Form): Dialog {
  const { kind, message, ...others } = metadata;
  if (kind !== "question") {
    const lines = fields.map(({ key, title = key, description, url, options = [] }) =>
      [title, description, url, ...options.map(({ label }) => `- ${label}`)].filter(Boolean).join("\n")
    );
    return {
      kind: "question",
      title,
      detail: [...message ? [message] : [], ...lines].join("\n\n"),
      notes: fieldNotes(others),
      onlyShown: "It is a form, and may ask for a secret.",
    };
  }
  return {
    kind: "question",
    questions: fields.map(({ type, title, description, options = [] }) => ({
      prompt: description || title || "",
      choices: options.map(({ label, description }) => ({ label, description })),
      multi: type === "multiselect",
    })),
    notes: headingNotes(fields.map(({ title }) => title)),
    onlyShown: IS_SERVICE ? undefined : "OpenCode 2 takes an answer only through its background service.",
  };
}

export function formOffer(form: Form): Offer {
  return {
    read: () => formDialog(form),
    answer: (given) => replyToForm(form, "answers" in given ? given.answers : []),
  };
}

/** An MCP server's form names no session. It holds up the one that is calling one of that server's tools. */
export function sessionAskedBy(
  { sessionID, metadata }: Form,
  calls: ToolCalls,
  elsewhere: boolean,
): string | undefined {
  if (sessionID !== "global" || !metadata?.server) return sessionID;
  return elsewhere ? undefined : calls.sessionRunning(`${metadata.server.replace(/[^\w-]/g, "_")}_`);
}

function changeOf({ file, patch, status }: ChangedFile, folder: string, call?: ToolCall): FileChange {
  const [head = ""] = patch.split("\n@@", 1);
  const [path, target] = [resolve(folder, parsePatch(head)[0]?.oldFileName ?? file), resolve(folder, file)];
  const kinds: Record<string, FileChange["kind"]> = { added: "add", deleted: "delete" };
  const kind = kinds[status] ?? (call?.tool === "write" ? "write" : "update");
  return { kind, path, movesTo: target === path ? undefined : target, diff: patch };
}

interface Place {
  calls: ToolCalls;
  /** The folder of the session that asks. */
  folder: string;
  /** That is not this copy's folder, as for a subagent that has moved away from its root. */
  elsewhere: boolean;
  permissions?: Permissions;
}

export function permissionOffer(
  asked: PermissionAsked,
  { calls, folder, elsewhere, permissions }: Place,
): Offer {
  const { id, sessionID, action, resources, metadata = {}, message, save: _, source, ...unknown } = asked;
  const { files, filepath: _filepath, diff: _diff, ...besideChanges } = metadata;
  const call = calls.asking(sessionID, source && callKey(source), action) ??
    (metadata.input && { tool: action, input: metadata.input });
  const changes = action === "edit" ? files?.map((file) => changeOf(file, folder, call)) : undefined;
  return offerOf(
    {
      action,
      resources,
      fields: { ...unknown, ...changes ? besideChanges : metadata },
      changes,
      call,
      folder,
      locate: (path) => resolve(folder, path.replace(/^~(?=\/|$)/, () => homedir())),
      notes: message ? [message] : [],
      onlyShown: elsewhere ? `A subagent asks this in another folder, ${folder}.` : undefined,
    },
    permissions && (async (decision) => {
      try {
        await permissions.reply({ sessionID, requestID: id, ...decision });
        return "taken";
      } catch (error) {
        if (CLOSED.test(`${error}`)) return "gone";
        throw error;
      }
    }),
  );
}
