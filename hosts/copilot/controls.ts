/** Stop, and the commands that the person can run in Copilot from Inbox. */
import { commandLine } from "../command_line.ts";
import { readFile } from "node:fs/promises";
import type { HostCommand, HostControls } from "../../agent/delivery/protocol.ts";
import type { Session } from "./api.ts";

/** Copilot's other commands open a panel, print to the terminal, or change a setting. */
const BUILT_IN = ["compact", "plan", "review"];
/** It is the terminal's own, so Copilot does not list it. */
const CLEAR: HostCommand = { name: "clear", description: "Start a new session" };

/** A new session loads the extension anew. Unless the person had Copilot remember their consent, it then waits for it in the terminal. */
async function loadsUnasked(session: Session, workingDirectory: string): Promise<boolean> {
  try {
    const { locationKey } = await session.rpc.permissions.locations.resolve({ workingDirectory });
    const path = new URL("../../permissions-config.json", import.meta.url);
    const approvals: { kind: string; extensionName?: string }[] =
      JSON.parse(await readFile(path, "utf8")).locations[locationKey].tool_approvals;
    return approvals.some(({ kind, extensionName }) =>
      kind === "extension-permission-access" && extensionName === "user:inbox"
    );
  } catch {
    // The file, or its entry for this folder, is there only once something has been remembered.
    return false;
  }
}

export function copilotControls(session: () => Session, folder: () => string): HostControls {
  return {
    interrupt: () => session().abort().then(() => true),
    async commands() {
      const { commands } = await session().rpc.commands.list();
      return [
        ...await loadsUnasked(session(), folder()) ? [CLEAR] : [],
        ...commands.filter(({ name, kind }) =>
          kind === "skill" || (kind === "builtin" && BUILT_IN.includes(name))
        ),
      ];
    },
    async runCommand(_session, name, args) {
      const { queued } = await session().rpc.commands.enqueue({ command: commandLine(name, args) });
      if (!queued) throw new Error("Copilot did not take the command.");
    },
  };
}
