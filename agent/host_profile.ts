/** What a shim needs to know of the host that started it. hosts/ has one for each. */
import type { Abilities } from "../core/sessions/abilities.ts";
import type { ResultLimit } from "../core/tools/call.ts";
import type { WakeHost } from "./delivery/protocol.ts";
import type { Following, SessionFeed } from "./sessions/feed.ts";

export interface HostLimits {
  /** With room to spare below where the host cuts a result. */
  result: ResultLimit;
  /** The host gives up on a tool call soon after this. */
  callSeconds?: number;
}

/** What a call's `_meta` says of its session. */
export interface SessionHints {
  session?: string;
  /** Whether it outlasts its turn. Undefined when the host cannot tell. */
  lasting?: boolean;
}

export interface HostProfile {
  id: string;
  title: string;
  abilities: Abilities;
  /** The start of the name that its MCP client gives, where that is not the id. */
  clientName?: string;
  limits?: HostLimits;
  /** The environment variable in which the host passes its session's id to an MCP server. */
  sessionVariable?: string;
  /** What the shim declares to this host's MCP client, besides its tools. */
  serverCapabilities?: object;
  /** For a host whose own MCP client says more than `threadId`. */
  readMeta?(meta: Record<string, unknown>): SessionHints;
  /** How its sessions are woken without an adapter, where that can be done. */
  wakeHost?(): WakeHost | undefined;
  /** Follows the shim's session without an adapter. `wakeHost` is the one above, to fall back on. */
  follow?(feed: SessionFeed, wakeHost: WakeHost | undefined): Promise<Following>;
}

/** What a client said of itself. */
export interface Client {
  name: string;
  host?: HostProfile;
  /** How it gives its roots, if it has any: as the result of a request, or with a call that it repeats. */
  roots?: "on_request" | "in_calls";
}

export function profileOf(hosts: readonly HostProfile[], given: string): HostProfile | undefined {
  return hosts.find(({ id, clientName = id }) => new RegExp(`^${clientName}(?![a-z])`, "i").test(given));
}

/** `inbox connect` sets this variable for a host's shim. With any other value than "answer", Inbox only watches the host. */
export const PROMPTS_VARIABLE = "INBOX_PROMPTS";

export function isWatchOnly(): boolean {
  return Deno.env.get(PROMPTS_VARIABLE) !== "answer";
}
export type PromptsMode = "answer" | "watch";

/** A host that Inbox starts has its terminal's id in this variable, and its shim reports that. So no other session is taken for the new one. */
export const TERMINAL_VARIABLE = "INBOX_TERMINAL";
