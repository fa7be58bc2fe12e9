/**
 * The MCP server on stdio. Every agent session runs one, so it loads neither the SDK nor the server. It answers
 * all but tool calls by itself, since some hosts drop a server that takes a second to list its tools.
 */
import { fieldsOf, isObject, textOf } from "../core/input.ts";
import { INSTRUCTIONS, TOOL_LIST } from "../core/tools/specs.ts";
import { leaveWorkingFolder } from "../system/folders.ts";
import { VERSION } from "../system/program.ts";
import type { WakeHost } from "./delivery/protocol.ts";
import { type Client, type HostProfile, profileOf } from "./host_profile.ts";
import { instructionsFor } from "./instructions.ts";
import { PROCESS_RESOURCE } from "./sessions/feed.ts";
import { type Incoming, Peer, RPC_ERRORS, type RpcOutcome } from "./stdio.ts";
import type { ToolCalls } from "./tool_calls.ts";
import { Workspaces } from "./workspace.ts";

/** The versions of MCP that the SDK at `/mcp` speaks too, newest first. */
export const PROTOCOL_VERSIONS: readonly string[] = [
  "2025-11-25",
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
  "2024-10-07",
];
const LAST_WITH_BATCHES = "2025-03-26";
/** The Inbox is started this many milliseconds after `initialize`, so that the host's first requests come first. */
const START_DELAY = 50;

export class Shim {
  readonly #peer = new Peer();
  readonly #workspaces = new Workspaces();
  #client: Client = { name: "agent", hasRoots: false };
  #calls?: Promise<ToolCalls>;
  #startTimer?: ReturnType<typeof setTimeout>;

  /** `adapter` is given when the other end of stdio is a host's adapter, which takes wakes. */
  constructor(
    readonly dir: string,
    readonly hosts: readonly HostProfile[],
    readonly adapter?: (peer: Peer) => WakeHost,
  ) {}

  /** Serves until the end of input. */
  async run(): Promise<void> {
    leaveWorkingFolder();
    for await (const message of this.#peer.incoming()) {
      const { id, method, params, respond } = message;
      if (id === undefined) await this.#notified(message);
      else if (method === "tools/call" && textOf(params.name) && isObject(params.arguments ?? {})) {
        void (await this.#toolCalls()).serve(id, message);
      } else void respond(this.#answer(method, params));
    }
    clearTimeout(this.#startTimer);
    await (await this.#calls)?.end();
  }

  /** All that talks to the Inbox is loaded after the host has its tools. */
  #toolCalls(): Promise<ToolCalls> {
    return this.#calls ??= import("./tool_calls.ts").then(({ ToolCalls }) => {
      const wakeHost = this.adapter?.(this.#peer) ?? this.#client.host?.wakeHost?.();
      return new ToolCalls(this.dir, this.#peer, this.#client, this.#workspaces, wakeHost);
    });
  }

  async #notified(message: Incoming): Promise<void> {
    if (message.method !== "notifications/initialized") (await this.#toolCalls()).notified(message);
  }

  #answer(method: string, params: Record<string, unknown>): RpcOutcome {
    if (method === "resources/read" && params.uri === PROCESS_RESOURCE) {
      return { result: { contents: [{ uri: PROCESS_RESOURCE, text: `${Deno.pid}` }] } };
    }
    switch (method) {
      case "initialize":
        return this.#initialize(params);
      case "session/instructions":
        return { result: { instructions: this.#instructions(textOf(params.cwd)) } };
      case "ping":
        return { result: {} };
      case "tools/list":
        return { result: TOOL_LIST };
      case "tools/call":
        return {
          error: {
            code: RPC_ERRORS.params,
            message: "Invalid params: tools/call takes a name, and arguments as an object.",
          },
        };
      default:
        return { error: { code: RPC_ERRORS.method, message: "Method not found" } };
    }
  }

  #initialize({ clientInfo, capabilities, protocolVersion: asked }: Record<string, unknown>): RpcOutcome {
    const { name, title } = fieldsOf(clientInfo);
    const host = profileOf(this.hosts, textOf(name) ?? "");
    this.#client = {
      name: textOf(title) ?? host?.title ?? textOf(name) ?? "agent",
      host,
      hasRoots: "roots" in fieldsOf(capabilities),
    };
    const protocolVersion = PROTOCOL_VERSIONS.find((version) => version === asked) ?? PROTOCOL_VERSIONS[0]!;
    this.#peer.takesBatches = protocolVersion <= LAST_WITH_BATCHES;
    this.#startTimer ??= setTimeout(async () => {
      const calls = await this.#toolCalls();
      calls.start();
      if (!this.adapter) await calls.findSession();
    }, START_DELAY);
    const serverInfo = { name: "inbox", version: VERSION };
    const offered = { tools: {}, ...this.#client.host?.serverCapabilities };
    // An adapter's shim outlasts its sessions and can serve several projects, so the adapter asks for each session.
    const instructions = this.adapter ? INSTRUCTIONS : this.#instructions();
    return { result: { protocolVersion, capabilities: offered, serverInfo, instructions } };
  }

  #instructions(folder: string = this.#workspaces.startFolder): string {
    return instructionsFor(this.dir, () => this.#workspaces.of(folder).root);
  }
}
