/** The person runs a live session. Each request goes once to the process that has the session, and is never kept for later. */
import { InboxError, invalid, messageOf } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import { whyNot } from "../../core/sessions/control.ts";
import {
  commandList,
  type Control,
  type SessionCommand,
  type ShimMethods,
  type StepChanges,
  stepChanges,
} from "../../core/sessions/report.ts";
import { oneLine } from "../../core/text.ts";
import type { Inbox } from "../inbox.ts";
import { findSession, FRESH } from "./find_session.ts";

/** Asks the session's process, if the session has that control. */
async function ask<Method extends "steps" | "interrupt" | "commands" | "command">(
  inbox: Inbox,
  id: string,
  control: Control,
  method: Method,
  params: Omit<ShimMethods[Method][0], "session">,
): Promise<ShimMethods[Method][1]> {
  const { session, name, reporter } = findSession(inbox, id);
  const reason = whyNot(inbox.live.list.get(id)!, control);
  if (reason) throw new InboxError("not_supported", reason);
  return await reporter.request(method, { session, ...params } as ShimMethods[Method][0]).catch((error) => {
    throw error instanceof Refused
      ? new InboxError("not_supported", `${name}: ${oneLine(messageOf(error), 500)}`)
      : new InboxError(
        "session_changed",
        `${name} did not answer, so this is not confirmed. Look at its terminal.`,
      );
  });
}

export async function stepsOf(inbox: Inbox, id: string, after?: string): Promise<StepChanges> {
  return parseInput(stepChanges, await ask(inbox, id, "steps", "steps", { after }));
}

export async function interrupt(inbox: Inbox, id: string, knownSince?: string): Promise<void> {
  if (await ask(inbox, id, "interrupt", "interrupt", { knownSince, expires: Date.now() + FRESH })) return;
  throw new InboxError("session_changed", "That turn is already over, so nothing was stopped.");
}

export async function commandsOf(inbox: Inbox, id: string): Promise<{ commands: SessionCommand[] }> {
  return parseInput(commandList, await ask(inbox, id, "commands", "commands", {}));
}

export async function runCommand(
  inbox: Inbox,
  id: string,
  request: { name: string; arguments?: string },
): Promise<void> {
  const { commands } = await commandsOf(inbox, id);
  if (!commands.some(({ name }) => name === request.name)) {
    throw invalid("name", `That session has no command /${oneLine(request.name, 60)} that Inbox can run.`);
  }
  // A host would keep the command until the turn's end, by when the person may no longer want it.
  const { turn_since, state } = inbox.live.list.get(id) ?? {};
  if (turn_since || state === "working") {
    throw new InboxError(
      "session_changed",
      "A command runs only while its session is idle. Stop it, or wait.",
    );
  }
  await ask(inbox, id, "commands", "command", { arguments: "", ...request, expires: Date.now() + FRESH });
}
