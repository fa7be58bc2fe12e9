/** The card of a shell command. */
import type { Dialog } from "../../core/sessions/report.ts";
import { fieldNotes } from "../card.ts";
import { type Engine, type Fields, text } from "./engine.ts";

/**
 * The person's settings can exclude commands from the sandbox, and Claude Code tells only its terminal that one does.
 * So every exclusion whose program occurs in the command is named, which is never too few.
 */
async function exclusionNotes($: Engine, command: string): Promise<string[]> {
  const { enabled, excludedCommands = [] } = (await $.settings.read()).sandbox ?? {};
  const unquoted = command.replace(/["'\\]/g, "");
  return excludedCommands.filter((pattern) => enabled && unquoted.includes(pattern.split(/[\s:*]/)[0]!))
    .map((pattern) => `It may run outside the sandbox, since your settings exclude "${pattern}" from that.`);
}

export async function commandCard($: Engine, input: Fields): Promise<Dialog> {
  const { command, run_in_background, dangerouslyDisableSandbox, ...others } = input;
  const notes = [
    ...dangerouslyDisableSandbox ? ["It runs outside the sandbox."] : await exclusionNotes($, text(command)),
    ...run_in_background ? ["It runs in the background."] : [],
    ...fieldNotes(others),
  ];
  return { kind: "permission", title: "Run this command?", detail: text(command), notes };
}
