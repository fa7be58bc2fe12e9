/** Whether each host is connected, and what to do if it is not. */
import { join } from "node:path";
import type { PromptsMode } from "../agent/host_profile.ts";
import { commandOnPath } from "../system/on_path.ts";
import { messageOf } from "../core/errors.ts";
import { abilitiesText } from "../core/sessions/abilities.ts";
import { listDir } from "../system/files.ts";
import { type Host, TOOLS_ONLY } from "./host.ts";
import { HOSTS } from "./hosts.ts";
import { checkVersion } from "./host_version.ts";
import { missingFile } from "./launch.ts";
import { differences, promptsModeOf, type Setup } from "./setup.ts";
import { tryLaunch } from "./try_launch.ts";

export interface HostState {
  host: string;
  state:
    | "connected"
    | "broken"
    | "outdated"
    | "moved"
    | "not_connected"
    | "not_found"
    | "unreadable"
    | "too_old";
  message: string;
  version?: string;
}

/** What Inbox can do with a host that is connected. */
export function connectedText({ abilities, version }: Host, setup: Setup, mode: PromptsMode): string {
  const untried = version ? undefined : "Inbox has not been run with it.";
  return [
    `${abilitiesText(setup.hasToolsOnly?.() ? TOOLS_ONLY : abilities, mode)}.`,
    setup.caveat?.(),
    untried,
  ].filter(Boolean).join(" ");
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
    const found = commandOnPath(host.program) ?? holdsFile(setup.folder());
    return found ? ["not_connected", `not connected; ${mend}`] : ["not_found", "not found"];
  }
  const missing = missingFile(launch);
  if (missing) return ["moved", `points at ${missing}, which has moved; ${mend}`];
  const obstacle = setup.obstacle?.();
  if (obstacle) return ["broken", `has no tools: ${obstacle}; change that`];
  const mode = promptsModeOf(setup);
  if (differences(await setup.connected(mode)).size) {
    return ["outdated", `out of date, or set up for another copy, data folder or setting; ${mend}`];
  }
  const failure = await tryLaunch(launch);
  if (failure) {
    return ["broken", `has no tools, since its command fails: ${failure}; mend that, or install Inbox again`];
  }
  return ["connected", `connected; ${connectedText(host, setup, mode)}`];
}

async function stateOf(host: Host): Promise<HostState> {
  const [{ problem, isFatal, version }, [state, message]] = await Promise.all([
    checkVersion(host),
    inspect(host).catch((error) => ["unreadable", messageOf(error)] as const),
  ]);
  if (problem && isFatal) return { host: host.id, state: "too_old", message: problem, version };
  return {
    host: host.id,
    state,
    message: problem ? `${message.replace(/\.$/, "")}. ${problem}` : message,
    version,
  };
}

export function hostStates(): Promise<HostState[]> {
  return Promise.all(HOSTS.map(stateOf));
}
