/** OpenCode 1's questions and permissions. */
import { resolve } from "node:path";
import type { AnswerOutcome, Dialog } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import { type Asked, headingNotes, type Offer } from "./dialogs.ts";
import type { FileChange } from "./file_changes.ts";
import { offerOf } from "./permission.ts";
import type { ToolCall, ToolCalls } from "./tool_calls.ts";

/** The private HTTP client inside the plugin's client, which itself has no method for questions. */
export interface Http {
  post(request: { url: string; body: object }): Promise<{ error?: unknown; response?: { status: number } }>;
}

export interface QuestionAsked extends Asked {
  questions: {
    question: string;
    header?: string;
    options: { label: string; description?: string }[];
    multiple?: boolean;
    custom?: boolean;
  }[];
}

interface Metadata {
  filepath?: string;
  diff?: string;
  /** Only of a patch. */
  files?: { type: string; filePath: string; movePath?: string; patch: string }[];
}

export interface PermissionAsked extends Asked {
  permission: string;
  patterns: string[];
  metadata?: Metadata;
  /** What "Allow always" would grant, which Inbox does not offer. */
  always?: string[];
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
    notes: headingNotes(questions.map(({ header }) => header)),
    // Inbox always lets the person type, and such a dialog could take their words for a yes.
    onlyShown: questions.some(({ custom }) => custom === false)
      ? "It takes only its own choices."
      : undefined,
  };
  return {
    read: () => dialog,
    answer: http &&
      ((given) =>
        reply(http, `/question/${id}/reply`, {
          answers: "answers" in given && given.answers.map(answerStrings),
        })),
    dismiss: http && (() => reply(http, `/question/${id}/reject`, {})),
  };
}

function changesOf({ filepath, diff, files }: Metadata, call?: ToolCall): FileChange[] | undefined {
  if (files) {
    return files.map(({ type, filePath, movePath, patch }) => (
      {
        kind: type === "add" || type === "delete" ? type : "update",
        path: filePath,
        movesTo: movePath,
        diff: patch,
      }
    ));
  }
  return filepath && diff
    ? [{ kind: call?.tool === "write" ? "write" : "update", path: filepath, diff }]
    : undefined;
}

/** OpenCode 1 works out each part of a patch from the disk, so a later part undoes an earlier one. A move onto itself deletes. */
function undoesItself(changes: FileChange[]): boolean {
  return changes.some(({ kind, path, movesTo }, i) =>
    movesTo === path ||
    (kind === "update" &&
      changes.slice(0, i).some((earlier) => [earlier.path, earlier.movesTo].includes(path)))
  );
}

export function permissionOffer(
  asked: PermissionAsked,
  { calls, folder, http }: { calls: ToolCalls; folder: string; http?: Http },
): Offer {
  const { id, sessionID, permission: action, patterns, metadata = {}, always: _, tool, ...unknown } = asked;
  const call = calls.asking(sessionID, tool?.callID, action);
  const changes = action === "edit" ? changesOf(metadata, call) : undefined;
  const { filepath: _filepath, diff: _diff, files: _files, ...besideChanges } = metadata;
  return offerOf(
    {
      action,
      resources: patterns,
      fields: { ...unknown, ...changes ? besideChanges : metadata },
      changes,
      call,
      folder,
      locate: (path) => resolve(folder, path),
      onlyShown: changes && undoesItself(changes)
        ? "The patch names a file twice, and OpenCode would not do what its diffs say."
        : undefined,
    },
    http && (({ decision, message }) => reply(http, `/permission/${id}/reply`, { reply: decision, message })),
  );
}
