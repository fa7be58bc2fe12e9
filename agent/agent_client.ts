/** The Inbox as an agent's process calls it: started when needed, and retried across a crash. */
import { setTimeout as sleep } from "node:timers/promises";
import { resolve } from "node:path";
import type { Upload } from "../core/requests.ts";
import { InboxError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { textOf } from "../core/input.ts";
import { HANDED_META, SHIM_META, type ShimFacts, type ToolResult } from "../core/tools/call.ts";
import type { Agent, Blob } from "../core/wire.ts";
import { readRegistry } from "../store/registry.ts";
import { Bridge } from "./connection.ts";
import { type Call, requestJson } from "../client/http.ts";
import { ensureRunning } from "../client/lifecycle.ts";
import { workspaceOf } from "./workspace.ts";

/** A call that is still being cut off after this many milliseconds is itself the likely cause. */
const PATIENCE = 90_000;

export type RpcOutcome<T> = { result: T } | { error: { code: number; message: string } };

export interface Caller extends Agent {
  /** The folder that the agent works in. */
  folder: string;
  /** Where relative paths of files start, if not there. */
  filesFrom?: string;
  wakes: boolean;
}

export interface Called {
  result: ToolResult;
  /** The replies that the result holds whole. Confirm them once the agent has it. */
  handed: string[];
}

/** Loaded on demand, since the shim's start is measured and most sessions never ask. */
export async function newSessionId(): Promise<string> {
  return `ses_${(await import("ulid")).ulid()}`;
}

export class AgentClient {
  readonly bridge: Bridge;

  constructor(readonly dir: string) {
    this.bridge = new Bridge(dir);
  }

  /** One MCP request. `params` is asked for anew at each try. */
  rpc<T>(method: string, params: () => unknown, signal?: AbortSignal): Promise<RpcOutcome<T>> {
    return this.#post("/mcp", () => ({ json: { jsonrpc: "2.0", id: 0, method, params: params() } }), signal);
  }

  async #upload(input: Record<string, unknown>, folder: string, signal?: AbortSignal): Promise<Upload[]> {
    // Most messages name no file, and need none of this loaded.
    if (!input.attachments && !textOf(input.body)?.includes("![")) return [];
    const uploaded: Upload[] = [];
    for (const { path, ...named } of (await import("./attachments.ts")).filesOf(input, folder)) {
      const body = (): Call => ({ stream: Deno.openSync(path).readable });
      const { sha256 } = await this.#post<Blob>("/api/inbox/bridge/blobs", body, signal);
      uploaded.push({ ...named, sha256 });
    }
    return uploaded;
  }

  async #post<T>(path: string, body: () => Call, signal?: AbortSignal): Promise<T> {
    for (let tries = 1, end = Date.now() + PATIENCE;; tries++) {
      const { registry } = await ensureRunning(this.dir, { signal });
      const call = { ...body(), secret: registry.token, signal };
      try {
        return await requestJson(registry.url + path, call);
      } catch (error) {
        if (signal?.aborted) throw error;
        // A refused token means that the server changed between the proof and the call.
        if (error instanceof InboxError && error.code !== "unauthorized") throw error;
        if (readRegistry(this.dir)?.stopped ?? true) {
          throw new InboxError(
            "inbox_stopped",
            "The person stopped the Inbox. Stop waiting and ask in the conversation; a new call starts it again.",
          );
        }
        if (tries > 2 && Date.now() > end) {
          throw new InboxError(
            "inbox_unavailable",
            'The Inbox keeps ending. Run "inbox --no-open" to see why.',
          );
        }
        await sleep(10 * tries, undefined, { signal });
      }
    }
  }

  /** Calls a tool, with what the agent left out filled in. */
  async callTool(
    name: string,
    given: Record<string, unknown>,
    caller: Caller,
    signal?: AbortSignal,
  ): Promise<Called> {
    const { root, worktree, branch } = workspaceOf(resolve(caller.folder, textOf(given.project_path) ?? "."));
    const facts: ShimFacts = { worktree, branch, wakes: caller.wakes };
    const input: Record<string, unknown> = {
      ...given,
      project_path: root,
      agent_session: caller.session,
      agent_name: caller.name,
      agent_host: caller.host,
    };
    if (name === "send_message") {
      input.idempotency_key ||= crypto.randomUUID();
      facts.attachments = await this.#upload(input, caller.filesFrom ?? caller.folder, signal);
    }

    const started = Date.now();
    const seconds = Math.min(Number(given.timeout_seconds || LIMITS.waitSeconds), LIMITS.waitSeconds);
    const params = (): unknown => {
      // A wait that was cut off goes on for the time it has left.
      const spent = Math.floor((Date.now() - started) / 1000);
      if (name === "wait_for_reply" && spent && seconds) input.timeout_seconds = seconds - spent;
      return { name, arguments: input, _meta: { [SHIM_META]: facts } };
    };
    // Otherwise a reply that the last call returned would come back as undelivered.
    if (this.bridge.unsettled) {
      await ensureRunning(this.dir, { signal });
      await this.bridge.settled(signal);
    }
    const outcome = await this.rpc<ToolResult>("tools/call", params, signal);
    if ("error" in outcome) throw new InboxError("validation_error", outcome.error.message);
    const { _meta, ...result } = outcome.result;
    return { result, handed: _meta?.[HANDED_META] ?? [] };
  }
}
