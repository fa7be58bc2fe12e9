/** A permission of either OpenCode as a dialog, and the person's answer to it. */
import { textOf } from "../../core/input.ts";
import type { AnswerOutcome, Dialog, DialogAnswer } from "../../core/sessions/report.ts";
import { diffOf, fieldNotes } from "../card.ts";
import type { Offer } from "./dialogs.ts";
import { type FileChange, watchChanges } from "./file_changes.ts";
import type { ToolCall, ToolInput } from "./tool_calls.ts";

/**
 * After a rejection with a message the model goes on, and without one its turn ends. OpenCode's `always` is never given:
 * version 1 applies it to every session of the process, and version 2 saves it for the project.
 */
interface Decision {
  decision: "once" | "reject";
  message?: string;
}

export interface Permission {
  /** Such as "edit", or the name of an MCP tool. */
  action: string;
  /** What OpenCode matches its rules against. Of a command, these are only some pieces. */
  resources: string[];
  /** The rest of what OpenCode says of it. */
  fields: Record<string, unknown>;
  /** The files that it changes, where OpenCode has worked those out. */
  changes?: FileChange[];
  call?: ToolCall;
  /** The session's folder. */
  folder: string;
  /** Makes a path in a call absolute, as this version of OpenCode does. */
  locate(path: string): string;
  /** What only this version has to say, such as a plugin's reason for asking. */
  notes?: string[];
  onlyShown?: string;
}

/** `shown` has the fields that the card already accounts for. */
type Card = Omit<Dialog, "kind"> & { shown?: ToolInput; changes?: FileChange[] };

const NOT_TOLD = "OpenCode did not tell the whole of what it asks.";
const SHELLS = ["bash", "shell"];
/** The lines of a patch that name a file which is written without being read. */
const NEW_FILE = /^\s*\*\*\* (?:Add File|Move to):(.*)$/gm;

/** Whether OpenCode found the piece in this command. It drops backslashes, and joins a here-document to its command. */
function isPieceOf(command: string, piece: string): boolean {
  const bare = (text: string): string => text.replace(/\\\n?/g, "");
  const whole = bare(command);
  return bare(piece).split(/\s+/).every((word) => whole.includes(word));
}

function commandCard({ action, resources, fields, locate }: Permission, input: ToolInput): Card {
  const { command, workdir, background, ...rest } = input;
  // Another plugin can still rewrite the command after its call has begun.
  const foreign = SHELLS.includes(action) ? resources.filter((piece) => !isPieceOf(`${command}`, piece)) : [];
  const isAnother = foreign.length > 0 || (fields.command ?? command) !== command;
  return {
    title: "Run this command?",
    detail: `${command}`,
    notes: [
      `It runs in ${locate(`${workdir ?? ""}`)}.`,
      ...background ? ["It runs in the background, and can go on after the turn has ended."] : [],
      ...foreign.map((piece) => `OpenCode asks to run: ${piece}`),
      ...fieldNotes(rest),
    ],
    onlyShown: isAnother
      ? "OpenCode is about to run another command than the one that was called."
      : undefined,
    shown: input,
  };
}

/** What a call does, as far as its arguments tell. */
function callCard(permission: Permission, { tool, input }: ToolCall): Card {
  const { action, resources, locate } = permission;
  if (SHELLS.includes(tool) && typeof input.command === "string") return commandCard(permission, input);
  if (tool === "write" && typeof input.content === "string" && !(input.path && input.filePath)) {
    const { filePath, path = filePath, content, ...rest } = input;
    const file = locate(`${path}`);
    return {
      changes: [{ kind: "add", path: file, diff: diffOf(file, "", content) }],
      notes: fieldNotes(rest),
    };
  }
  if (["patch", "apply_patch"].includes(tool) && typeof input.patchText === "string") {
    const { patchText, ...rest } = input;
    return {
      detail: patchText,
      changes: [...patchText.matchAll(NEW_FILE)].map(([, path]) => ({
        kind: "add",
        path: locate(path!.trim()),
      })),
      notes: fieldNotes(rest),
    };
  }
  return {
    detail: `${resources.join("\n")}\n\n${JSON.stringify(input, null, 2)}`,
    notes: tool === action ? [] : [`The tool ${tool} asks.`],
    shown: { ...input, input },
  };
}

function cardOf(permission: Permission): Card {
  const { action, resources, fields, changes, call } = permission;
  if (fields.unattended) {
    const { run, code } = fields;
    return {
      detail: `${run ?? code ?? resources.join("\n")}`,
      notes: fieldNotes({ resources }),
      onlyShown: "It grants more than one use: this is to run on a schedule, with nobody asked.",
      shown: { run, code },
    };
  }
  if (changes) return { title: "Make this edit?", changes };
  if (action === "doom_loop") {
    return {
      title: "Continue after repeated failures?",
      detail: `The model keeps calling ${resources.join(", ")} with the same arguments.`,
      notes: ["This keeps the session running despite repeated failures."],
      // This lets the turn go on. The call itself is still held to its own rules.
      shown: { input: fields.input, tool: resources[0] },
    };
  }
  if (!call) return { detail: resources.join("\n"), onlyShown: NOT_TOLD };
  const card = callCard(permission, call);
  if (action !== "external_directory") return card;
  return {
    ...card,
    title: "Allow access outside the project?",
    notes: [
      ...resources.map((pattern) => `It reaches outside the project: ${pattern}`),
      "Unless OpenCode has another rule that asks, Allow carries out the whole call.",
      ...card.notes ?? [],
    ],
  };
}

/** Returns a function that gives the dialog as it stands, since what an edit does depends on the files at that moment. */
function watchPermission(permission: Permission): () => Dialog {
  const { action, fields, folder } = permission;
  const { title = `Allow ${action}?`, detail, notes = [], onlyShown, shown = {}, changes = [] } = cardOf(
    permission,
  );
  const others = Object.entries(fields).filter(([name, value]) =>
    JSON.stringify(value) !== JSON.stringify(shown[name])
  );
  const effectNow = watchChanges(changes, folder);
  return () => {
    const effect = effectNow();
    return {
      kind: "permission",
      title,
      detail: [detail, effect.detail].filter(Boolean).join("\n\n"),
      notes: [
        ...permission.notes ?? [],
        ...effect.notes ?? [],
        ...notes,
        ...fieldNotes(Object.fromEntries(others)),
      ],
      onlyShown: permission.onlyShown ?? onlyShown ?? effect.onlyShown,
    };
  };
}

/** The file, if the permission is only for OpenCode's own tool to read it. */
function fileRead({ action, call, notes = [], onlyShown }: Permission): string | undefined {
  if (call?.tool !== "read" || !["read", "external_directory"].includes(action)) return undefined;
  const { filePath, path = filePath } = call.input;
  const isPlain = !notes.length && !onlyShown && (filePath ?? path) === path;
  return isPlain ? textOf(path) : undefined;
}

function decisionOf(answer: DialogAnswer): Decision {
  if (!("allow" in answer)) throw new Error("A permission is allowed or denied.");
  return answer.allow ? { decision: "once" } : { decision: "reject", message: answer.reason || undefined };
}

/** `decide` is left out where this version of OpenCode takes no answer. */
export function offerOf(
  permission: Permission,
  decide?: (decision: Decision) => Promise<AnswerOutcome>,
): Offer {
  return {
    read: watchPermission(permission),
    answer: decide && ((given) => decide(decisionOf(given))),
    dismiss: decide && (() => decide({ decision: "reject" })),
    readsFile: fileRead(permission),
  };
}
