/** Tool calls as an agent's process makes them: filled in, retried across a crash, and never left hanging. */
import type { Called, Handed, ShimFacts } from "../core/connection.ts";
import { InboxError } from "../core/errors.ts";
import { loosely, textOf } from "../core/input.ts";
import { CutOff } from "../core/rpc/peer.ts";
import { success, type ToolResult } from "../core/tools/call.ts";
import { waitSeconds } from "../core/tools/specs.ts";
import { Watch } from "../core/watch.ts";
import type { Agent } from "../core/wire.ts";
import { isIndexing } from "../store/indexing_flag.ts";
import { readRegistry } from "../store/registry.ts";
import type { Connection } from "./connection.ts";
import { handOver, type Receiver, release } from "./delivery/hand_over.ts";
import type { HostLimits } from "./host_profile.ts";
import type { Workspace } from "./git/ask_workspace.ts";

/** In milliseconds. */
const TIMES = {
  /** How long the Inbox may take over a call, unless it is reading a long history. */
  call: 30_000,
  /** How much longer than its own timeout a wait may take. */
  waitSlack: 2_000,
  /** Before a call is made again. It grows with each try. */
  retry: 10,
};

const STILL_WAITING: ToolResult = success({
  data: { status: "waiting" },
  text: ["No reply yet. The Inbox is not answering just now: it may be paused, or reading a long history."],
  next:
    "No reply is lost. Call wait_for_reply again with the same input, or end your turn and say that your question is in the Inbox.",
});

export interface Caller extends Agent, Pick<ShimFacts, "question" | "warnings"> {
  workspace: Workspace;
  /** Where relative paths of files start. */
  filesFrom: string;
  wakes: boolean;
  lasting?: boolean;
  limits?: HostLimits;
}

/** Loaded on demand, since the shim's start is measured and most sessions never ask. */
export async function newSessionId(): Promise<string> {
  return `ses_${(await import("ulid")).ulid()}`;
}

/** Waits for the work, or until the signal aborts. */
function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const giveUp = (): void => resolve();
  signal.addEventListener("abort", giveUp);
  work.then(resolve, reject);
  return promise.finally(() => signal.removeEventListener("abort", giveUp));
}

export class AgentClient {
  constructor(readonly dir: string, readonly connection: Connection) {}

  /**
   * Calls a tool and passes its result to `receive`. The replies in the result count as delivered only if `receive`
   * returns true. Returns the replies that this call delivered, and stops once `cancel` has aborted.
   */
  async callTool(
    name: string,
    given: Record<string, unknown>,
    caller: Caller,
    receive: Receiver,
    cancel: AbortSignal,
  ): Promise<Handed[]> {
    const { workspace: { root, worktree, branch }, wakes, lasting, limits, question, warnings } = caller;
    const facts: ShimFacts = { worktree, branch, wakes, lasting, question, warnings, limit: limits?.result };
    const who = {
      project_path: root,
      agent_session: caller.session,
      agent_name: caller.name,
      agent_host: caller.host,
    };
    const input: Record<string, unknown> = { ...given, ...who };
    const asked = loosely(given.timeout_seconds, "number") ?? waitSeconds();
    const hostTime = (limits?.callSeconds ?? Infinity) * 1000;
    const waitTime = name === "wait_for_reply" && typeof asked === "number"
      ? Math.min(waitSeconds(asked) * 1000, hostTime - TIMES.waitSlack)
      : undefined;

    if (name === "send_message") {
      input.idempotency_key ||= crypto.randomUUID();
      // Most messages name no file, and need none of this loaded.
      if (input.attachments || input.diff || textOf(input.body)?.includes("![")) {
        const { uploadFiles } = await import("./upload.ts");
        const uploaded = await uploadFiles(this, input, { folder: caller.filesFrom, worktree }, cancel);
        facts.attachments = uploaded.attachments;
        facts.warnings = [...warnings ?? [], ...uploaded.warnings];
      }
    }
    const started = performance.now();
    using deadline = this.#deadline(
      waitTime ? waitTime + TIMES.waitSlack : TIMES.call,
      waitTime ? 0 : hostTime,
    );
    const signal = AbortSignal.any([cancel, deadline.signal]);

    for (let tries = 0; !signal.aborted; tries++) {
      // A wait that was cut off goes on for the time that it has left.
      if (waitTime) input.timeout_seconds = (waitTime - (performance.now() - started)) / 1000;
      const called = await this.#try(name, input, { ...facts, retried: tries > 0 }, signal);
      const delivered = called && await handOver(this.dir, this.connection, called, receive);
      if (delivered) return delivered;
      await new Watch().until(() => false, { signal, timeout: TIMES.retry * tries });
    }
    if (cancel.aborted) return [];
    if (waitTime) return await receive(STILL_WAITING).then(() => []);
    throw new InboxError(
      "inbox_unavailable",
      'The Inbox does not answer, and may be paused; "inbox status" says more. It may yet carry this call out, so check with read_thread before you repeat it.',
    );
  }

  /** A signal that aborts after `time`. While the Inbox is indexing a long history, the limit is extended up to `most`. */
  #deadline(time: number, most: number): { signal: AbortSignal } & Disposable {
    const over = new AbortController();
    const end = performance.now() + most;
    const timer = setInterval(() => {
      if (performance.now() + time > end || !isIndexing(this.dir)) over.abort();
    }, time);
    return { signal: over.signal, [Symbol.dispose]: () => clearInterval(timer) };
  }

  /** Undefined when it was cut off, or the signal aborted. */
  async #try(
    name: string,
    input: Record<string, unknown>,
    facts: ShimFacts,
    signal: AbortSignal,
  ): Promise<Called | undefined> {
    const { connection } = this;
    await unlessAborted(connection.open(), signal);
    // A result may cross the cancellation. If the connection ends instead, that releases its replies.
    const late = ({ handed }: Called): void => release(connection, handed);
    try {
      return await connection.request("call", { name, input, facts }, { signal, late });
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof CutOff)) throw error;
      // With the data folder removed, a wait has nothing left to wait for.
      const isStopped = readRegistry(this.dir)?.stopped ?? name === "wait_for_reply";
      if (!isStopped) return undefined;
      throw new InboxError(
        "inbox_stopped",
        "The person stopped the Inbox. Stop waiting and ask in the conversation; a new call starts it again.",
      );
    }
  }
}
