/** The slash commands that the person can run from the Inbox. */
import type { HostCommand } from "../../agent/delivery/protocol.ts";
import type { Command, Engine } from "./engine.ts";

/** Most of Claude Code's own commands open a panel or change a setting, and it does not say which. These do neither. */
const BUILT_IN = ["clear", "compact", "init", "code-review", "simplify"];
/** A command that has not been refused after this many milliseconds has begun. A compaction can run for minutes. */
const REFUSAL_TIME = 1_000;

function needsNoTerminal({ name, source }: Command): boolean {
  if (source === "builtin") return BUILT_IN.includes(name);
  // A plugin's prompts and skills are named "plugin:name". Its other commands are code, which may open a panel.
  return source !== "plugin" || name.includes(":");
}

export async function listCommands($: Engine): Promise<HostCommand[]> {
  return (await $.command.list()).filter(needsNoTerminal);
}

export async function runCommand($: Engine, session: string, command: string, args: string): Promise<void> {
  const [id, { state }] = await Promise.all([$.session.id(), $.session.info()]);
  if (id !== session) throw new Error("The session has closed.");
  // Claude Code would keep the command until it is idle, by when the person may no longer want it.
  if (state?.status === "waiting") throw new Error("A dialog is open in its terminal. Close that first.");
  if (state?.status === "busy") throw new Error("It is still working. Run the command when it has finished.");
  await Promise.race([$.command.run({ command, args }), $.clock.sleep(REFUSAL_TIME)]);
}
