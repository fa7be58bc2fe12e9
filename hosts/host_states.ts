/** Whether each host is connected, and what to do if it is not. */
import { join } from "node:path";
import { onPath } from "../system/on_path.ts";
import { messageOf } from "../core/errors.ts";
import { abilitiesText } from "../core/sessions/abilities.ts";
import { listDir } from "../system/files.ts";
import type { Host } from "./host.ts";
import { HOSTS } from "./hosts.ts";
import { checkVersion } from "./host_version.ts";
import { differences, missingFile, promptsModeOf } from "./setup.ts";

export interface HostState {
  host: string;
  state: "connected" | "outdated" | "moved" | "not_connected" | "not_found" | "unreadable" | "too_old";
  message: string;
}

/** Empty folders are no sign of a host, since a disconnect leaves some. */
function holdsFile(folder: string): boolean {
  return listDir(folder).some(({ name, isDirectory }) => !isDirectory || holdsFile(join(folder, name)));
}

async function inspect(host: Host): Promise<[HostState["state"], string]> {
  const { setup } = await host.loadSetup();
  const mend = `run "inbox connect ${host.id}"`;
  const launch = setup.launch();
  if (!launch) {
    const found = onPath(host.program) ?? holdsFile(setup.folder());
    return found ? ["not_connected", `not connected; ${mend}`] : ["not_found", "not found"];
  }
  const missing = missingFile(launch);
  if (missing) return ["moved", `points at ${missing}, which has moved; ${mend}`];
  const mode = promptsModeOf(setup);
  if (!differences(await setup.connected(mode)).size) {
    return ["connected", `connected; ${abilitiesText(host.abilities, mode)}`];
  }
  return ["outdated", `out of date, or set up for another copy or data folder; ${mend}`];
}

async function stateOf(host: Host): Promise<HostState> {
  const [{ problem, isFatal }, [state, message]] = await Promise.all([
    checkVersion(host),
    inspect(host).catch((error) => ["unreadable", messageOf(error)] as const),
  ]);
  if (problem && isFatal) return { host: host.id, state: "too_old", message: problem };
  return { host: host.id, state, message: problem ? `${message}. ${problem}` : message };
}

export function hostStates(): Promise<HostState[]> {
  return Promise.all(HOSTS.map(stateOf));
}
