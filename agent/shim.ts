/**
 * The MCP server on stdio. Every agent session runs one, so it loads neither the SDK nor the server. It answers
 * all but tool calls by itself, since some hosts drop a server that takes a second to list its tools.
 */
import { fieldsOf, textOf } from "../core/input.ts";
import type { RpcOutcome } from "../core/rpc/messages.ts";
import type { Incoming, Peer } from "../core/rpc/peer.ts";
import {
  agreedRevision,
  answerOf,
  clientIn,
  inRevisionOf,
  isStateless,
  type McpRequest,
  UNCACHED,
} from "../core/tools/mcp.ts";
import { INSTRUCTIONS } from "../core/tools/specs.ts";
import { VERSION } from "../core/version.ts";
import { leaveWorkingFolder } from "../system/folders.ts";
import type { WakeHost } from "./delivery/protocol.ts";
import { type Client, type HostProfile, profileOf } from "./host_profile.ts";
import { instructionsFor } from "./instructions.ts";
import { PROCESS_RESOURCE } from "./sessions/feed.ts";
import { Stdio } from "./stdio.ts";
import type { ToolCalls } from "./tool_calls.ts";
import { Workspaces } from "./workspace.ts";

const LAST_WITH_BATCHES = "2025-03-26";
/** The Inbox is started this many milliseconds after a client has begun, so that its first requests come first. */
const START_DELAY = 50;

export class Shim {
  readonly #stdio = new Stdio();
  readonly #workspaces = new Workspaces();
  #client: Client = { name: "agent" };
  /** Set for an adapter of another version. It keeps the tools, which are plain MCP, and gets nothing else. */
  #fault?: string;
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
    await this.#stdio.serve((message) => this.#take(message));
    clearTimeout(this.#startTimer);
    await (await this.#calls)?.end();
    await this.#stdio.flush();
  }

  async #take(message: Incoming): Promise<void> {
    const { id, params } = message;
    if (id === undefined) return await this.#notified(message);
    this.#meetClient(message);
    const respond = (outcome?: RpcOutcome): Promise<boolean> =>
      message.respond(outcome && inRevisionOf(message, outcome, VERSION));
    const answer = message.method === "file/mayRead"
      ? await this.#mayRead(params.path)
      : this.#answer(message);
    if (answer) void respond(answer);
    else void (await this.#toolCalls()).serve(id, params, respond);
  }

  /** All that talks to the Inbox is loaded after the host has its tools. */
  #toolCalls(): Promise<ToolCalls> {
    return this.#calls ??= import("./tool_calls.ts").then(({ ToolCalls }) => {
      const { peer } = this.#stdio;
      const wakeHost = this.#fault ? undefined : this.adapter?.(peer) ?? this.#client.host?.wakeHost?.();
      return new ToolCalls(this.dir, peer, this.#client, this.#workspaces, wakeHost);
    });
  }

  async #notified(message: Incoming): Promise<void> {
    const { method } = message;
    if (method === "notifications/initialized" || (this.#fault && !method.startsWith("notifications/"))) {
      return;
    }
    await (await this.#toolCalls()).notified(message);
  }

  async #mayRead(path: unknown): Promise<RpcOutcome> {
    const { mayReadUnasked } = await import("./attached_files.ts");
    return { result: { value: mayReadUnasked(this.dir, textOf(path) ?? "") } };
  }

  /** Undefined for a tool call. */
  #answer(request: McpRequest): RpcOutcome | undefined {
    const { method, params } = request;
    if (method === "resources/read" && params.uri === PROCESS_RESOURCE) {
      return { result: { contents: [{ uri: PROCESS_RESOURCE, text: `${Deno.pid}` }], ...UNCACHED } };
    }
    if (method === "session/instructions") {
      return { result: { instructions: this.#instructions(textOf(params.cwd)) } };
    }
    return answerOf(request, {
      version: VERSION,
      capabilities: this.#client.host?.serverCapabilities,
      // An adapter's shim outlasts its sessions and can serve several projects, so the adapter asks for each session.
      instructions: () => this.adapter ? INSTRUCTIONS : this.#instructions(),
    });
  }

  /** Notes who the client is, if the request says so, and then starts its session. */
  #meetClient(request: McpRequest): void {
    const said = clientIn(request);
    if (!said) return;
    const { name, title, version } = fieldsOf(said.info);
    const host = profileOf(this.hosts, textOf(name) ?? "");
    const stateless = isStateless(request);
    this.#client = {
      name: textOf(title) ?? host?.title ?? textOf(name) ?? "agent",
      host,
      roots: fieldsOf(said.capabilities).roots ? (stateless ? "in_calls" : "on_request") : undefined,
    };
    if (this.adapter && version !== VERSION) {
      const agent = this.#client.name;
      this.#fault =
        `${agent} runs the adapter of another version of Inbox. Run "inbox connect", then restart ${agent}.`;
    }
    this.#stdio.peer.takesBatches = !stateless && agreedRevision(request) <= LAST_WITH_BATCHES;
    // The official client sends this to a shim of its own, which it ends at once. That is no session.
    if (request.method === "server/discover") return;
    this.#startTimer ??= setTimeout(async () => {
      const calls = await this.#toolCalls();
      calls.start(this.#fault);
      if (!this.adapter) await calls.findSession();
    }, START_DELAY);
  }

  #instructions(folder: string = this.#workspaces.startFolder): string {
    return instructionsFor(this.dir, () => this.#workspaces.of(folder).root);
  }
}
