/** The tool calls of a shim's client: who makes each, and what becomes of one that is cancelled. */
import type { Handed } from "../core/connection.ts";
import { InboxError, invalid, messageOf } from "../core/errors.ts";
import { fieldsOf, isDeeperThan, textOf } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { CANCELLED, type RequestId, type RpcOutcome } from "../core/rpc/messages.ts";
import type { Incoming, Peer } from "../core/rpc/peer.ts";
import { refusal, type ToolResult } from "../core/tools/call.ts";
import { SPECS } from "../core/tools/specs.ts";
import { tidyInput } from "../core/tools/tidy_input.ts";
import { Watch } from "../core/watch.ts";
import { AgentClient, newSessionId } from "./agent_client.ts";
import { connectionTo } from "./connect.ts";
import type { Connection } from "./connection.ts";
import type { WakeHost } from "./delivery/protocol.ts";
import type { Client, SessionHints } from "./host_profile.ts";
import { ASK_FOR_ROOTS, firstRoot, isNoProject } from "./roots.ts";
import { ShimSessions } from "./sessions/shim_sessions.ts";
import type { Workspaces } from "./workspace.ts";

const MOST_LEVELS = 64;
const ROOTS_TIMEOUT = 2_000;
/** How long calls other than waits may take to finish after the end of input. */
const DRAIN_TIMEOUT = 2_000;
/**
 * A cancellation can arrive after its result was written. This many results are remembered, so that their replies can
 * be retracted.
 */
const RECENT_RESULTS = 32;

interface OpenCall {
  cancel: AbortController;
  isWait: boolean;
  /** The host's id for its session, if it gave one. */
  session?: string;
}

function readMeta({ host }: Client, meta: Record<string, unknown>): SessionHints {
  const lasting = typeof meta.lasting === "boolean" ? meta.lasting : undefined;
  return host?.readMeta?.(meta) ?? { session: textOf(meta.threadId), lasting };
}

export class ToolCalls {
  readonly #connection: Connection;
  readonly #agent: AgentClient;
  readonly #sessions: ShimSessions;
  readonly #open = new Map<unknown, OpenCall>();
  readonly #recent = new Map<unknown, Handed[]>();
  readonly #watch = new Watch();
  #ownSession?: Promise<string>;
  #folder?: Promise<string>;

  constructor(
    dir: string,
    readonly peer: Peer,
    readonly client: Client,
    readonly workspaces: Workspaces,
    wakeHost?: WakeHost,
  ) {
    const connection = this.#connection = connectionTo(dir);
    this.#agent = new AgentClient(dir, connection);
    const onEnd = (session: string): void => this.#endWaitsOf(session);
    this.#sessions = new ShimSessions({ dir, connection, workspaces, client, wakeHost, onEnd });
  }

  /**
   * Starts the Inbox, so that a reply which was sent while the session was closed can arrive. The person is shown
   * `fault` for as long as this process runs, whichever sessions it has.
   */
  start(fault?: string): void {
    if (fault) this.#connection.join(`shim ${Deno.pid}`, { wakes: false, fault });
    this.#connection.open().catch((error) => this.#connection.log(messageOf(error)));
  }

  /** For a client without an adapter. */
  findSession(): Promise<void> {
    return this.#sessions.find(async () => (
      { session: await this.#defaultSession(), cwd: await (this.#folder ??= this.#findFolder()) }
    ));
  }

  async serve(
    id: RequestId,
    params: Incoming["params"],
    respond: (outcome?: RpcOutcome) => Promise<boolean>,
  ): Promise<void> {
    if (
      this.client.roots === "in_calls" && !params.inputResponses && isNoProject(this.workspaces.startFolder)
    ) {
      return void respond({ result: ASK_FOR_ROOTS });
    }
    const hints = readMeta(this.client, fieldsOf(params._meta));
    const cancel = new AbortController();
    this.#open.set(id, { cancel, isWait: params.name === "wait_for_reply", session: hints.session });
    let responded = false;
    const receive = async (result: ToolResult): Promise<boolean> => {
      if (cancel.signal.aborted) return false;
      responded = true;
      // The client throws away a result that it has cancelled.
      return await respond({ result }) && !cancel.signal.aborted;
    };
    try {
      const delivered = await this.#call(params, hints, receive, cancel.signal);
      if (delivered.length) this.#recent.set(id, delivered);
      if (this.#recent.size > RECENT_RESULTS) this.#recent.delete(this.#recent.keys().next().value ?? id);
    } catch (error) {
      if (!(error instanceof InboxError) && !cancel.signal.aborted) {
        this.#connection.log(`a call failed: ${messageOf(error)}`);
      }
      const known = error instanceof InboxError
        ? error
        : new InboxError("inbox_unavailable", messageOf(error));
      if (!responded) await receive(refusal(known));
    } finally {
      // A call that its session's end cut short is still owed an answer. One that the client cancelled gets none.
      const { reason } = cancel.signal;
      if (!responded) void respond(reason instanceof InboxError ? { result: refusal(reason) } : undefined);
      this.#open.delete(id);
      this.#watch.changed();
    }
  }

  async notified(message: Incoming): Promise<void> {
    if (message.method === CANCELLED) this.#cancel(message.params.requestId);
    else if (message.method === "notifications/roots/list_changed") this.#folder = undefined;
    else if (!message.method.startsWith("notifications/")) await this.#sessions.notified(message);
  }

  #endWaitsOf(session: string): void {
    for (const call of this.#open.values().filter((each) => each.session === session && each.isWait)) {
      call.cancel.abort(new InboxError("inbox_unavailable", "The session has ended."));
    }
  }

  /** The client has closed stdin. */
  async end(): Promise<void> {
    for (const { cancel, isWait } of this.#open.values()) if (isWait) cancel.abort();
    this.#sessions[Symbol.dispose]();
    await this.#watch.until(() => !this.#open.size, { timeout: DRAIN_TIMEOUT });
    await this.#connection.close();
  }

  #cancel(id: unknown): void {
    this.#open.get(id)?.cancel.abort();
    for (const attempt of this.#recent.get(id) ?? []) {
      void this.#connection.report({ ...attempt, step: "retract" });
    }
    this.#recent.delete(id);
  }

  async #call(
    params: Record<string, unknown>,
    { session: hostSession, lasting }: SessionHints,
    receive: (result: ToolResult) => Promise<boolean>,
    signal: AbortSignal,
  ): Promise<Handed[]> {
    if (isDeeperThan(MOST_LEVELS, params)) {
      throw invalid("input", `The input is nested over ${MOST_LEVELS} levels deep.`);
    }
    const spec = SPECS.find((each) => each.name === params.name);
    // The shim itself acts on paths and on a revision, so it cannot leave this to the server.
    const { input, warnings }: ReturnType<typeof tidyInput> = spec
      ? tidyInput(spec, fieldsOf(params.arguments))
      : { input: {}, warnings: [] };
    const { name, host } = this.client;
    const session = textOf(input.agent_session) ?? hostSession ?? await this.#defaultSession();
    if (session.length > LIMITS.name) {
      throw invalid("agent_session", "agent_session is too long. Leave it out.");
    }

    // Only the session that the host named can be woken, and a one-shot run is over before any wake.
    const canWake = session === hostSession && lasting !== false;
    const courier = canWake ? this.#sessions.courierOf(session) : undefined;
    using _call = courier?.call();
    if (!courier) this.#connection.joinWithoutWakes(session);

    const folder = textOf(fieldsOf(params._meta).cwd) ??
      await firstRoot(fieldsOf(params.inputResponses).roots) ?? await (this.#folder ??= this.#findFolder());
    this.#sessions.called(session, folder);
    return await this.#agent.callTool(
      `${params.name}`,
      input,
      {
        session,
        name: textOf(input.agent_name) ?? name,
        host: textOf(input.agent_host) ?? host?.id ?? null,
        workspace: this.workspaces.of(folder, textOf(input.project_path)),
        filesFrom: folder,
        wakes: courier?.works ?? (canWake && this.#sessions.isElsewhere),
        lasting,
        warnings,
        limits: host?.limits,
      },
      receive,
      signal,
    );
  }

  async #defaultSession(): Promise<string> {
    const variable = this.client.host?.sessionVariable;
    return textOf(variable && Deno.env.get(variable)) ?? await (this.#ownSession ??= newSessionId());
  }

  async #findFolder(): Promise<string> {
    const folder = this.workspaces.startFolder;
    if (this.client.roots !== "on_request" || !isNoProject(folder)) return folder;
    const listed = await this.peer.request("roots/list", {}, { timeout: ROOTS_TIMEOUT }).catch((error) => {
      this.#connection.log(messageOf(error));
    });
    return await firstRoot(listed) ?? folder;
  }
}
