/** What `connect`, `disconnect`, `status` and `uninstall` say and do about hosts. */
import type { PromptsMode } from "../agent/host_profile.ts";
import { messageOf } from "../core/errors.ts";
import { connectedText, type HostState } from "../hosts/host_states.ts";
import type { Host } from "../hosts/host.ts";
import { checkVersion } from "../hosts/host_version.ts";
import { apply, type Changes, differences, promptsModeOf, ReadOnly } from "../hosts/setup.ts";
import { ifExists } from "../system/files.ts";
import { print, say } from "./command.ts";

export function hostLines(states: HostState[]): string[] {
  return states.map(({ host, message }) => `  ${host.padEnd(12)} ${message}`);
}

interface Options {
  dryRun?: boolean;
  quietIfSame?: boolean;
  prompts?: PromptsMode;
}

function applyAll({ title }: Host, changes: Changes, { dryRun }: Options, whenReadOnly: () => string): void {
  for (const [path, text] of changes) {
    const verb = text === null ? "remove" : ifExists(() => Deno.statSync(path)) ? "update" : "create";
    try {
      if (!dryRun) apply(path, text);
    } catch (error) {
      throw error instanceof ReadOnly ? new Error(`${error.message} ${whenReadOnly()}`) : error;
    }
    print(`${title}: ${dryRun ? `would ${verb}` : `${verb}d`} ${path}`);
  }
}

async function connect(host: Host, options: Options): Promise<void> {
  const { problem, isFatal } = await checkVersion(host);
  if (isFatal) throw new Error(problem);
  if (problem) say(`Warning: ${problem}`);
  const { setup } = await host.loadSetup();
  const mode = options.prompts ?? promptsModeOf(setup);
  const changes = differences(await setup.connected(mode));
  applyAll(host, changes, options, () => {
    const text = setup.byHand?.(mode);
    return text
      ? `Add this wherever that file comes from:\n\n${text}\n`
      : "Make its folder writable, then try again.";
  });
  const obstacle = setup.obstacle?.();
  if (obstacle) throw new Error(`It is set up, but ${obstacle}. Change that.`);
  if (!changes.size) print(`${host.title}: already connected`);
  if (!options.dryRun) say(`${host.title}: ${connectedText(host, setup, mode)}`);
}

async function disconnect(host: Host, options: Options): Promise<void> {
  const changes = differences((await host.loadSetup()).setup.disconnected());
  if (!changes.size && !options.quietIfSame) print(`${host.title}: already disconnected`);
  applyAll(host, changes, options, () => "Take Inbox out wherever that file comes from.");
}

/** Changes each host's files and says which. One that fails does not keep the others from it. */
export async function changeHosts(
  hosts: readonly Host[],
  to: "connected" | "disconnected",
  options: Options,
): Promise<boolean> {
  let worked = true;
  for (const host of hosts) {
    try {
      await (to === "connected" ? connect : disconnect)(host, options);
    } catch (error) {
      say(`inbox: ${host.title} is not ${to}. ${messageOf(error)}`);
      worked = false;
    }
  }
  return worked;
}
