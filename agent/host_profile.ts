/** What a shim needs to know of the host that started it. hosts/ has one for each. */
import type { WakeHost } from "./delivery/protocol.ts";

export interface HostProfile {
  /** Also the start of the name that the host's MCP client gives. */
  id: string;
  /** The environment variable in which the host passes its session's id to an MCP server. */
  sessionVariable?: string;
  /** How its sessions are woken without an adapter, where that can be done. */
  wakeHost?(): WakeHost | undefined;
}

export function profileOf(hosts: readonly HostProfile[], clientName: string): HostProfile | undefined {
  return hosts.find(({ id }) => new RegExp(`^${id}(?![a-z])`, "i").test(clientName));
}
