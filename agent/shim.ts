/**
 * The stdio entry. Every agent session runs one, so it imports neither the SDK nor the server: it
 * forwards each request to `/mcp`, where the tool list lives.
 */
import { dirname } from "node:path";
import { AgentClient, type Caller, newSessionId, type RpcOutcome } from "./agent_client.ts";
import { InboxError, invalid, messageOf } from "../core/errors.ts";
import { fieldsOf, isDeeperThan, textOf } from "../core/input.ts";
import { refusal } from "../core/tools/call.ts";
import { Watch } from "../core/watch.ts";
import { homeDir } from "../system/folders.ts";
import { Couriers } from "./delivery/couriers.ts";
import type { WakeHost } from "./delivery/protocol.ts";
import { type HostProfile, profileOf } from "./host_profile.ts";
import { type Incoming, Peer, type RequestId, RPC_ERRORS } from "./stdio.ts";

const MOST_LEVELS = 64;
const ROOTS_TIMEOUT = 2_000;
/** How long calls other than waits may take to finish after the end of input. */
const DRAIN_TIMEOUT = 2_000;
/** A cancellation can cross the result on its way. This many results are remembered for that. */
const RECENT_RESULTS = 32;

export class Shim {
  readonly peer: Peer = new Peer();
  readonly agent: AgentClient;
  readonly #open = new Map<RequestId, { cancel: AbortController; isWait: boolean }>();
  readonly #recent = new Map<RequestId, { session: string; handed: string[] }>();
  readonly #watch = new Watch();
  #client = { name: "agent", host: undefined as HostProfile | undefined, hasRoots: false };
  #ownSession?: Promise<string>;
  #folder?: Promise<string>;
  #couriers?: Couriers;

  /** `adapter` is given when the other end of stdio is a host's adapter, which takes wakes. */
  constructor(
    dir: string,
    readonly hosts: readonly HostProfile[],
    readonly adapter?: (peer: Peer) => WakeHost,
  ) {
    this.agent = new AgentClient(dir);
  }

  /** Serves until the end of input. */
  async run(): Promise<void> {
    for await (const message of this.peer.incoming()) {
      if (message.id !== undefined) void this.#serve(message.id, message);
      else if (message.method === "notifications/cancelled") this.#cancel(message.params.requestId);
      else if (message.method === "notifications/roots/list_changed") this.#folder = undefined;
      else this.#couriers?.notified(message);
    }
    this.#couriers?.[Symbol.dispose]();
    for (const { cancel, isWait } of this.#open.values()) if (isWait) cancel.abort();
    await this.#watch.until(() => !this.#open.size, { timeout: DRAIN_TIMEOUT });
    await this.agent.bridge.settled();
  }

  #cancel(id: unknown): void {
    if (typeof id !== "string" && typeof id !== "number") return;
    this.#open.get(id)?.cancel.abort();
    // The client throws away a result that it has cancelled, so the agent never saw those replies.
    const { session = "", handed = [] } = this.#recent.get(id) ?? {};
    this.#recent.delete(id);
    for (const reply of handed) void this.agent.bridge.report(session, reply, "pending");
  }

  async #serve(id: RequestId, { method, params }: Incoming): Promise<void> {
    const cancel = new AbortController();
    this.#open.set(id, { cancel, isWait: params.name === "wait_for_reply" });
    try {
      if (isDeeperThan(MOST_LEVELS, params)) {
        throw invalid("input", `The input is nested over ${MOST_LEVELS} levels deep.`);
      }
      if (method === "tools/call") await this.#callTool(id, params, cancel.signal);
      else await this.peer.respond(id, await this.#answer(method, params, cancel.signal));
    } catch (cause) {
      if (cancel.signal.aborted) return;
      const error = cause instanceof InboxError
        ? cause
        : new InboxError("inbox_unavailable", messageOf(cause));
      await this.peer.respond(
        id,
        method === "tools/call"
          ? { result: refusal(error) }
          : { error: { code: RPC_ERRORS.internal, message: `${error.code}: ${error.message}` } },
      );
    } finally {
      this.#open.delete(id);
      this.#watch.changed();
    }
  }

  #answer(
    method: string,
    params: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<RpcOutcome<unknown>> | RpcOutcome<unknown> {
    if (method === "ping") return { result: {} };
    if (method === "initialize") {
      const { name, title } = fieldsOf(params.clientInfo);
      const host = profileOf(this.hosts, textOf(name) ?? "");
      this.#client = {
        name: textOf(title) ?? textOf(name) ?? "agent",
        host,
        hasRoots: "roots" in fieldsOf(params.capabilities),
      };
      const wakeHost = this.adapter?.(this.peer) ?? host?.wakeHost?.();
      this.#couriers ??= wakeHost && new Couriers(this.agent.bridge, host?.id ?? "agent", wakeHost);
    } else if (method !== "tools/list") {
      return { error: { code: RPC_ERRORS.method, message: "Method not found" } };
    }
    return this.agent.rpc(method, () => params, signal);
  }

  async #callTool(
    id: RequestId,
    params: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<void> {
    const input = fieldsOf(params.arguments);
    const meta = fieldsOf(params._meta);
    const { name, host } = this.#client;
    const hostSession = textOf(meta.threadId) ??
      (host?.sessionVariable && Deno.env.get(host.sessionVariable));
    const session = textOf(input.agent_session) ?? textOf(hostSession) ??
      await (this.#ownSession ??= newSessionId());
    using call = session === meta.threadId ? this.#couriers?.called(session) : null;
    const caller: Caller = {
      session,
      name: textOf(input.agent_name) ?? name,
      host: textOf(input.agent_host) ?? host?.id ?? null,
      folder: textOf(meta.cwd) ?? await (this.#folder ??= this.#findFolder()),
      wakes: Boolean(call),
    };
    const { result, handed } = await this.agent.callTool(textOf(params.name) ?? "", input, caller, signal);
    this.agent.bridge.attend(session, caller.wakes);
    if (signal.aborted || !await this.peer.respond(id, { result }) || signal.aborted || !handed.length) {
      return;
    }
    for (const reply of handed) void this.agent.bridge.report(session, reply, "delivered");
    this.#recent.set(id, { session, handed });
    if (this.#recent.size > RECENT_RESULTS) this.#recent.delete(this.#recent.keys().next().value ?? id);
  }

  /** Desktop apps start their servers in the home folder or `/`, which is nobody's project. */
  async #findFolder(): Promise<string> {
    const folder = Deno.cwd();
    if (!this.#client.hasRoots || (folder !== dirname(folder) && folder !== Deno.realPathSync(homeDir()))) {
      return folder;
    }
    const { roots } = await this.peer.request("roots/list", {}, ROOTS_TIMEOUT) ?? {};
    const uri = [roots].flat().map((root) => textOf(fieldsOf(root).uri)).find((uri) =>
      uri?.startsWith("file:")
    );
    return uri ? (await import("node:url")).fileURLToPath(uri) : folder;
  }
}
