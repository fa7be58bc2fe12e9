/** The daemon's requests as dialogs, and the person's answers as their results. */
import { fieldsOf, textOf } from "../../core/input.ts";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import type { Dialog, DialogAnswer } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import { fieldNotes } from "../card.ts";
import { type Fields, listOf } from "./daemon.ts";
import { effectOfEdits } from "./edits.ts";

export const ELICITATION = "mcpServer/elicitation/request";
/** These ask a client's program for something, and no terminal draws them. */
const NOT_FOR_THE_PERSON = ["item/tool/call", "account/chatgptAuthTokens/refresh", "attestation/generate"];
/** The fields that only say which request this is. */
const IDENTITY = ["threadId", "turnId", "itemId", "approvalId", "startedAtMs"];

const NOT_WHOLE = "Inbox cannot tell the whole of what it asks.";
const MORE_THAN_ONCE = "It asks for more than one use.";
/** A request to leave the sandbox is, field for field, the same as one that a rule raises for a command which stays in it. */
const UNSANDBOXED =
  "Allow can run it outside the sandbox, with all your rights. Codex does not say which commands stay inside.";

/** What each kind of grant covers. Codex keeps them in the memory of one loaded thread. */
const SCOPES = {
  command: "runs this same command again without asking, in this folder and with the same rights",
  edit: "makes any further change to these files without asking, which includes deleting them",
  tool: "calls this tool of this server again without asking, with any input",
};

/** What is known of a request beside its own fields. */
export interface Context {
  /** The item that it is about, if its start was seen. */
  item?: Fields;
  /** The thread works on another machine, whose files Inbox cannot read. */
  isRemote: boolean;
}

function without(fields: Fields, ...names: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

function forSession(kind: keyof typeof SCOPES): Dialog["otherAllows"] {
  return [{ label: ALLOW_FOR_SESSION, description: `Until this session closes, Codex ${SCOPES[kind]}.` }];
}

/** A note for each fact that is given. */
function labelled(facts: Fields): string[] {
  return Object.entries(facts).filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${textOf(value) ?? JSON.stringify(value)}`);
}

/** The notes for the fields that several kinds of request have, and for any that are unknown. */
function notesOf({ reason, cwd, environmentId, ...others }: Fields): string[] {
  return [
    ...labelled({ Reason: reason, Folder: cwd, Environment: environmentId !== "local" && environmentId }),
    ...fieldNotes(without(others, ...IDENTITY)),
  ];
}

function commandDialog(params: Fields, { item }: Context): Dialog {
  const {
    kind = "command",
    command,
    networkApprovalContext,
    additionalPermissions,
    availableDecisions,
    ...rest
  } = params;
  const isInput = kind === "writeStdin";
  const isKnown = isInput || kind === "command";
  const isOffered = !Array.isArray(availableDecisions) || availableDecisions.includes("accept");
  // Codex takes the grant for a plain command although it does not list it. What it would cover for the others is not known.
  const isPlain = !isInput && !params.approvalId && !networkApprovalContext && !additionalPermissions;
  // `commandActions` only summarises the command. The amendments are lasting rules, which Inbox never accepts.
  const others = without(
    rest,
    "commandActions",
    "proposedExecpolicyAmendment",
    "proposedNetworkPolicyAmendments",
  );
  return {
    kind: "permission",
    title: isInput
      ? "Send this input to a running command?"
      : networkApprovalContext
      ? "Allow this network access?"
      : "Run this command?",
    detail: textOf(command),
    notes: [
      ...isInput || networkApprovalContext ? [] : [UNSANDBOXED],
      ...labelled({
        "Further rights": additionalPermissions,
        Network: networkApprovalContext,
        "Running command": isInput && item?.command,
        Kind: !isKnown && kind,
      }),
      ...notesOf(others),
    ],
    otherAllows: isPlain ? forSession("command") : undefined,
    onlyShown: !textOf(command) || !isKnown ? NOT_WHOLE : isOffered ? undefined : MORE_THAN_ONCE,
  };
}

function editDialog({ grantRoot, ...others }: Fields, { item, isRemote }: Context): Dialog {
  const changes = listOf(item?.changes);
  const effect = isRemote || !changes.length
    ? {
      detail: changes.map(({ diff }) => diff).join("\n"),
      notes: changes.flatMap((each) => fieldNotes(without(each, "diff"))),
      onlyShown: NOT_WHOLE,
    }
    : effectOfEdits(changes);
  return {
    kind: "permission",
    title: "Make these edits?",
    detail: effect.detail,
    notes: [...effect.notes ?? [], ...labelled({ "Further writes under": grantRoot }), ...notesOf(others)],
    otherAllows: forSession("edit"),
    onlyShown: grantRoot ? MORE_THAN_ONCE : effect.onlyShown,
  };
}

function elicitationDialog({ message, serverName, _meta, ...others }: Fields): Dialog {
  const { codex_approval_kind, tool_params, persist, ...meta } = fieldsOf(_meta);
  // A server can mark its own form as an approval, but an approval has nothing to fill in.
  const isApproval = codex_approval_kind === "mcp_tool_call" && others.mode === "form" &&
    !Object.keys(fieldsOf(fieldsOf(others.requestedSchema).properties)).length;
  return {
    kind: "permission",
    title: textOf(message),
    detail: JSON.stringify(tool_params, null, 2),
    notes: [
      ...labelled({ Server: serverName }),
      // `tool_params_display` repeats the input.
      ...fieldNotes(without(meta, "tool_params_display")),
      ...notesOf(isApproval ? without(others, "mode", "requestedSchema") : others),
    ],
    otherAllows: [persist].flat().includes("session") ? forSession("tool") : undefined,
    onlyShown: isApproval ? undefined : "It is an MCP server's own form.",
  };
}

function questionDialog({ questions: given, ...others }: Fields): Dialog {
  const questions = listOf(given);
  return {
    kind: "question",
    questions: questions.map(({ question, options }) => ({
      prompt: `${question}`,
      choices: listOf(options).map(({ label, description }) => (
        { label: `${label}`, description: textOf(description) }
      )),
    })),
    notes: [
      ...questions.flatMap((each) =>
        fieldNotes(without(each, "id", "header", "question", "options", "isOther", "isSecret"))
      ),
      ...notesOf(without(others, "isBlocking")),
    ],
    onlyShown: questions.some(({ isSecret }) => isSecret) ? "It asks for a secret." : undefined,
  };
}

/** Undefined for a request that is not for the person. */
export function dialogOf(method: string, params: Fields, context: Context): Dialog | undefined {
  const kind = "permission";
  switch (method) {
    case "item/commandExecution/requestApproval":
      return commandDialog(params, context);
    case "item/fileChange/requestApproval":
      return editDialog(params, context);
    case ELICITATION:
      return elicitationDialog(params);
    case "item/tool/requestUserInput":
      return questionDialog(params);
    case "item/permissions/requestApproval":
      return { kind, title: "Grant these permissions?", notes: notesOf(params), onlyShown: MORE_THAN_ONCE };
  }
  if (NOT_FOR_THE_PERSON.includes(method)) return undefined;
  return { kind, notes: [...labelled({ Request: method }), ...notesOf(params)], onlyShown: NOT_WHOLE };
}

export function resultOf(method: string, params: Fields, answer: DialogAnswer): object {
  if ("answers" in answer) {
    const ids = listOf(params.questions).map(({ id }) => id);
    return {
      answers: Object.fromEntries(
        answer.answers.map((each, i) => [ids[i], { answers: answerStrings(each) }]),
      ),
    };
  }
  const decision = answer.allow ? "accept" : "decline";
  const isForSession = answer.otherAllow === ALLOW_FOR_SESSION;
  if (method !== ELICITATION) return { decision: isForSession ? "acceptForSession" : decision };
  return { action: decision, content: null, _meta: isForSession ? { persist: "session" } : null };
}
