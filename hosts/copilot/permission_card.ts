/** The card of one of Copilot's permissions. */
import { isAbsolute } from "node:path";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import type { Dialog } from "../../core/sessions/report.ts";
import { fieldNotes, linkNotes } from "../card.ts";
import { landingOf } from "../node_disk.ts";
import type { Events, Fields } from "./api.ts";
import { sessionGrant } from "./session_grant.ts";
import { writeCard } from "./write_card.ts";

/** The kinds that grant one use of what their fields say. Others widen what an extension or a session may do. */
const ONE_USE = ["shell", "write", "read", "mcp", "url", "custom-tool", "hook"];
const WIDENS = "It grants more than one use, or leaves the sandbox.";
const REWRITTEN = "A hook has changed this call, and Copilot does not tell Inbox whether it detaches.";

/** Fields that say nothing of the effect: ids, the terminal's other choices, and what Copilot parsed out of a command. */
const BOOKKEEPING = new Set([
  ...["kind", "requestId", "toolCallId", "ownerSessionId", "ownerAgentId", "_permissionRequestSessionId"],
  ...["resolvedByHook", "agentMode", "permissionMode", "resolvedPath", "resolvedPaths"],
  ...["canOfferSessionApproval", "canOfferServerWideApproval", "readOnlyDirectories"],
  ...[
    "commands",
    "commandIdentifiers",
    "possiblePaths",
    "possibleUrls",
    "hasWriteFileRedirection",
    "shellType",
  ],
]);

/** What a card needs that Copilot's request does not include. */
export interface Circumstances {
  /** The session's folder. */
  cwd: string;
  /** The arguments of the tool call behind it, as the model wrote them. */
  call?: Fields;
  isSubagent: boolean;
}

/** What is particular to one kind of request. `others` are the fields that it has no place for. */
interface Card extends Omit<Dialog, "kind"> {
  others: Fields;
}

/** Only the call tells that a command outlives its turn. */
function lifeNotes(command: string, call: Fields = {}): string[] {
  // Copilot drops a leading "cd" into the session's own folder.
  if (!`${call.command}`.trim().endsWith(command.trim())) return [REWRITTEN];
  if (call.detach) return ["It detaches, and keeps running after Copilot has quit."];
  return call.mode === "async" ? ["It runs in the background."] : [];
}

function commandCard(asked: Fields, { cwd, call }: Circumstances): Card {
  const { fullCommandText, commandSegments, resolvedWorkingDirectory, url, ...others } = asked;
  const [first] = (commandSegments ?? []) as { workingDirectory?: string }[];
  const detail = `${fullCommandText}`;
  const notes = [
    ...url ? [`It reaches ${url}`] : [],
    `It runs in ${resolvedWorkingDirectory ?? first?.workingDirectory ?? cwd}.`,
    ...lifeNotes(detail, call),
  ];
  return { title: url ? "Let this command reach a URL?" : "Run this command?", detail, notes, others };
}

function cardOf(kind: string, asked: Fields, circumstances: Circumstances): Card {
  // A command that names a URL is first asked about as that URL, and may then run with no further question.
  if (asked.fullCommandText) return commandCard(asked, circumstances);
  switch (kind) {
    case "write":
      return writeCard(asked);
    case "read": {
      const { path, intention: _repeatsPath, ...others } = asked;
      return { title: "Read this?", detail: `${path}`, others };
    }
    case "url": {
      const { url, ...others } = asked;
      return { title: "Fetch this URL?", detail: `${url}`, others };
    }
    case "mcp":
    case "custom-tool":
    case "hook": {
      const { toolName, args, toolArgs, hookMessage, ...others } = asked;
      const notes = kind === "hook" ? [`A hook asks${hookMessage ? `: ${hookMessage}` : "."}`] : [];
      return {
        title: `Use ${toolName}?`,
        detail: JSON.stringify(args ?? toolArgs ?? {}, null, 2),
        notes,
        others,
      };
    }
    default:
      return { title: `Allow ${kind}?`, detail: JSON.stringify(asked, null, 2), others: {} };
  }
}

function accessNotes(access: unknown, paths: string[]): string[] {
  const verb = access === "shell" ? "read or write" : access;
  return paths.flatMap((path) => [
    `It may ${verb} ${path}, which is outside the folders that this session is allowed.`,
    ...isAbsolute(path) ? linkNotes(path, landingOf(path)) : [],
  ]);
}

function leavesSandbox(asked: Fields): boolean {
  return !!(asked.requestSandboxBypass || asked.requestSandboxPermissive || asked.sandboxPathGrant);
}

/** The path, if all that is asked is to read it from outside the session's folders, and no policy wants a person to answer. */
export function onlyReads(
  { permissionRequest, promptRequest }: Events["permission.requested"],
): string | undefined {
  const asked = { ...promptRequest, ...permissionRequest };
  const isPlain = permissionRequest.kind === "read" && promptRequest?.kind === "path" &&
    !leavesSandbox(asked) && !asked.managedApprovalRequired;
  return isPlain ? `${permissionRequest.path}` : undefined;
}

export function permissionCard(
  request: Events["permission.requested"],
  circumstances: Circumstances,
): Dialog {
  const { permissionRequest, promptRequest, ...event } = request;
  // The request says what the tool will do, and the prompt which part of that the terminal is asking about.
  const { accessKind, paths, ...all }: Fields = { ...event, ...promptRequest, ...permissionRequest };
  const asked = Object.fromEntries(Object.entries(all).filter(([name]) => !BOOKKEEPING.has(name)));
  const { title, detail, notes = [], others, onlyShown } = cardOf(
    permissionRequest.kind,
    asked,
    circumstances,
  );
  const { warning, ...unknown } = others;
  const widens = !ONE_USE.includes(permissionRequest.kind) || leavesSandbox(asked);
  const grant = !widens && !onlyShown && sessionGrant(request);
  return {
    kind: "permission",
    title: paths ? "Allow access outside the session's folders?" : title,
    detail,
    // A write and its path can both tell of the same link.
    notes: [
      ...new Set([
        ...warning ? [`${warning}`] : [],
        ...accessNotes(accessKind, (paths ?? []) as string[]),
        ...notes,
        ...circumstances.isSubagent ? ["A subagent asks this."] : [],
        ...fieldNotes(unknown),
      ]),
    ],
    otherAllows: grant ? [{ label: ALLOW_FOR_SESSION, description: grant.scope }] : [],
    onlyShown: widens ? WIDENS : onlyShown,
  };
}
