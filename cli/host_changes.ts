/** What `connect`, `disconnect`, `status` and `uninstall` say and do about hosts. */
import type { PromptsMode } from "../agent/sessions/protocol.ts";
import { messageOf } from "../core/errors.ts";
import { abilitiesText } from "../core/sessions/abilities.ts";
import type { HostState } from "../hosts/host_states.ts";
import type { Host } from "../hosts/host.ts";
import { checkVersion } from "../hosts/host_version.ts";
import { apply, differences, promptsModeOf } from "../hosts/setup.ts";
import { ifExists } from "../system/files.ts";
import { print, say } from "./command.ts";

export function hostLines(states: HostState[]): string[] {
  return states.map(({ host, message }) => `  ${host.padEnd(12)} ${message}`);
}

/** Changes each host's files and says which. One that fails does not keep the others from it. */
export async function changeHosts(
  hosts: readonly Host[],
  to: "connected" | "disconnected",
  { dryRun = false, quietIfSame = false, prompts }: {
    dryRun?: boolean;
    quietIfSame?: boolean;
    prompts?: PromptsMode;
  },
): Promise<boolean> {
  let worked = true;
  for (const host of hosts) {
    try {
      const { problem, isFatal } = to === "connected" ? await checkVersion(host) : {};
      if (isFatal) throw new Error(problem);
      if (problem) say(`Warning: ${problem}`);
      const { setup } = await host.loadSetup();
      const mode = to === "connected" ? prompts ?? promptsModeOf(setup) : undefined;
      const changes = differences(mode ? await setup.connected(mode) : setup.disconnected());
      if (!changes.size && !quietIfSame) print(`${host.title}: already ${to}`);
      for (const [path, text] of changes) {
        const verb = text === null ? "remove" : ifExists(() => Deno.statSync(path)) ? "update" : "create";
        if (!dryRun) apply(path, text);
        print(`${host.title}: ${dryRun ? `would ${verb}` : `${verb}d`} ${path}`);
      }
      if (mode && !dryRun) say(`${host.title}: ${abilitiesText(host.abilities, mode)}.`);
    } catch (error) {
      say(`inbox: ${host.title} is not ${to}. ${messageOf(error)}`);
      worked = false;
    }
  }
  return worked;
}
