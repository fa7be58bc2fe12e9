/** The hosts that Inbox can connect, and the state of each. */
import { join } from "node:path";
import { onPath } from "../system/on_path.ts";
import { messageOf } from "../core/errors.ts";
import { listDir } from "../system/files.ts";
import { claudeCode, openCode, pi } from "./adapter_file.ts";
import { codex } from "./codex/setup.ts";
import { differences, missingFile, type Setup } from "./setup.ts";

export const SETUPS: readonly Setup[] = [claudeCode, codex, openCode, pi];

export interface HostState {
  host: string;
  state: "connected" | "outdated" | "moved" | "not_connected" | "not_found" | "unreadable";
  message: string;
}

export function setupNamed(name: string): Setup | undefined {
  const plain = name.toLowerCase().replace(/[\s_]/g, "-");
  return SETUPS.find(({ id, program }) => plain === id || plain === program);
}

/** Empty folders are no sign of a host, since a disconnect leaves some. */
function holdsFile(folder: string): boolean {
  return listDir(folder).some(({ name, isDirectory }) => !isDirectory || holdsFile(join(folder, name)));
}

async function inspect(setup: Setup): Promise<[HostState["state"], string]> {
  const mend = `run "inbox connect ${setup.id}"`;
  const launch = setup.launch();
  if (!launch) {
    const found = onPath(setup.program) ?? holdsFile(setup.folder());
    return found ? ["not_connected", `not connected; ${mend}`] : ["not_found", "not found"];
  }
  const missing = missingFile(launch);
  if (missing) return ["moved", `points at ${missing}, which has moved; ${mend}`];
  if (!differences(await setup.connected()).size) return ["connected", "connected"];
  return ["outdated", `out of date, or set up for another copy or data folder; ${mend}`];
}

export function hostStates(): Promise<HostState[]> {
  return Promise.all(SETUPS.map(async (setup) => {
    const [state, message] = await inspect(setup).catch((error) => ["unreadable", messageOf(error)] as const);
    return { host: setup.id, state, message };
  }));
}
