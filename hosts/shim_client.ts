/** What every adapter shares: its end of the shim's stdio. It runs inside the host, and never throws there. */
import type {
  About,
  AdapterNews,
  DialogOpened,
  SessionEvent,
  StepNews,
  TurnEnd,
  TurnStart,
  UsageNews,
} from "../agent/sessions/protocol.ts";
import { LIMITS } from "../core/limits.ts";
import { lineSplitter } from "../core/rpc/channel.ts";
import { Peer, serving } from "../core/rpc/peer.ts";
import type { AnswerOutcome, Dialog, DialogAnswer } from "../core/sessions/report.ts";
import { withinBody } from "../core/sessions/within_body.ts";
import type { ToolResult } from "../core/tools/call.ts";
import { VERSION } from "../core/version.ts";
import type {
  AdapterMethods,
  HostControls,
  PutOutcome,
  SessionWake,
  WakeHost,
} from "../agent/delivery/protocol.ts";
import { StepSender } from "./step_sender.ts";

/** How the shim is started. `inbox connect` writes it at the top of the adapter's file. */
export interface Launch {
  command: [string, ...string[]];
  env: Record<string, string>;
}

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, unknown> };
}

/** A running shim. */
export interface Pipe {
  send(text: string): void;
  close(): void;
}

export interface Platform extends WakeHost, Partial<HostControls> {
  /** The shim finds the host's descriptor by this. */
  hostId: string;
  open(handlers: { data(text: string): void; closed(): void }): Pipe;
  sleep(milliseconds: number): Promise<void>;
}

/** Where a tool call is made. */
interface CallSite {
  session: string;
  cwd: string;
  /** Whether the session outlasts its turn. Undefined when the host cannot tell. */
  lasting?: boolean;
  signal?: AbortSignal;
}

export const TOOL_PREFIX = "inbox_";
/** The longest that a broken Inbox can hold up the host's start, in milliseconds. */
const START_TIMEOUT = 5_000;
/** The same for a session's first request to its model. */
const INSTRUCTIONS_TIMEOUT = 2_000;
/** How many starts and ends of one turn are kept for a shim that is started again. */
const MOST_TURN_NEWS = 10;

interface ShimRequests {
  "initialize": [object, { instructions: string }];
  "session/instructions": [{ cwd: string }, { instructions: string }];
  "file/mayRead": [{ path: string }, { value: boolean }];
  "tools/list": [object, { tools: ToolSpec[] }];
  "tools/call": [object, ToolResult];
}

/** A running shim, and the JSON-RPC on its stdio. */
interface Connection {
  pipe: Pipe;
  peer: Peer<ShimRequests & AdapterNews>;
}

export function resultText({ content }: ToolResult): string {
  return content.flatMap((part) => part.type === "text" ? part.text : []).join("\n");
}

/** Gives the person's answer to the host's dialog. */
export type Answerer = (answer: DialogAnswer) => Promise<AnswerOutcome>;

export class ShimClient {
  /** What every model is told of the Inbox. It is there once the tools are. */
  #commonInstructions = "";
  /** Each session's own, which have its project's decisions as they were at its start. */
  readonly #instructions = new Map<string, Promise<string>>();
  #connection?: Connection;
  /** The wake that is on its way into each session. */
  readonly #expected = new Map<string, { replyId: string; resolve(outcome: PutOutcome): void }>();
  /** The sessions that are in a turn, so that a shim which is started again can be told of them. */
  readonly #busy = new Set<string>();
  readonly #about = new Map<string, About>();
  /** The first folder of each session. */
  readonly #startFolders = new Map<string, string>();
  /** The starts and the end of each session's last turn. A shim that died may not have had them stored. */
  readonly #lastTurns = new Map<string, (TurnStart | TurnEnd)[]>();
  /** The id of the last start of each session's running turn. */
  readonly #running = new Map<string, string>();
  readonly #dialogs = new Map<string, { opened: DialogOpened; answer?: Answerer }>();
  #lastDialog = 0;
  readonly #steps = new StepSender(
    (step) => this.#connection?.peer.notify("turn/step", step),
    (milliseconds) => this.platform.sleep(milliseconds),
  );

  constructor(readonly platform: Platform) {}

  /** Passes the server's tools to `register`. It resolves when that is done, or has taken too long. */
  async registerTools(register: (tools: ToolSpec[]) => unknown): Promise<void> {
    const registered = this.#request("tools/list", {}).then((result) =>
      result && register(result.tools.map(({ name, description, inputSchema }) => {
        // The adapter knows who calls, so the model is not asked.
        const properties = Object.entries(inputSchema.properties).filter(([key]) =>
          !key.startsWith("agent_")
        );
        return {
          name,
          description,
          inputSchema: { ...inputSchema, properties: Object.fromEntries(properties) },
        };
      }))
    );
    await Promise.race([registered, this.platform.sleep(START_TIMEOUT)]).catch(() => {});
  }

  /**
   * A session's instructions. They never change, so that its host can cache the prompt. Only the first call waits for
   * the shim.
   */
  instructionsFor(session: string, cwd: string): Promise<string> {
    if (!this.#connection) {
      return this.#instructions.get(session) ?? Promise.resolve(this.#commonInstructions);
    }
    const known = this.#instructions.get(session) ?? Promise.race([
      this.#request("session/instructions", { cwd }),
      this.platform.sleep(INSTRUCTIONS_TIMEOUT),
    ]).then((result) => result?.instructions ?? this.#commonInstructions, () => this.#commonInstructions);
    this.#instructions.set(session, known);
    return known;
  }

  /** Whether the agent may read this file unasked, because the person attached it to a reply. */
  async mayRead(path: string): Promise<boolean> {
    return (await this.#request("file/mayRead", { path }))?.value ?? false;
  }

  async call(
    name: string,
    input: object,
    { session, cwd, lasting, signal }: CallSite,
  ): Promise<ToolResult> {
    const answer = await this.#request("tools/call", {
      name,
      arguments: { ...input, agent_session: session },
      _meta: { threadId: session, cwd, lasting },
    }, signal);
    const text =
      'inbox_unavailable: The call did not finish. Try once more; if that fails, ask in the conversation and tell the person to run "inbox status".';
    return answer ?? { isError: true, content: [{ type: "text", text }] };
  }

  tell(session: string, event: SessionEvent): void {
    if (event === "busy") this.#busy.add(session);
    if (event === "idle") this.#busy.delete(session);
    // Without a shim to pass it on, the session's turn would go on waiting.
    if (event === "quit" && this.#about.get(session)?.attended) this.#connect();
    if (event === "end" || event === "quit") {
      const kept = [
        this.#busy,
        this.#about,
        this.#instructions,
        this.#startFolders,
        this.#lastTurns,
        this.#running,
      ];
      for (const each of kept) each.delete(session);
    }
    // Only use starts a shim again, so that a broken one is not started at every event.
    if (event === "start") this.#connect();
    this.#connection?.peer.notify("session/event", { session, event });
  }

  /** A turn has begun, or the person has typed into a running one. */
  startTurn(session: string, { id, typed }: TurnStart): void {
    if (typed !== undefined) this.#connect();
    this.#running.set(session, id);
    this.#tellOfTurn(session, { id, typed: typed && withinBody(typed) });
  }

  endTurn(session: string, end: TurnEnd): void {
    if (this.#about.get(session)?.attended) this.#connect();
    this.#running.delete(session);
    const error = end.error?.slice(0, LIMITS.turnError);
    this.#tellOfTurn(session, { ...end, words: withinBody(end.words), error });
  }

  step(session: string, step: StepNews): void {
    this.#steps.add(session, step);
  }

  usage(session: string, usage: UsageNews): void {
    this.#connection?.peer.notify("session/usage", { session, ...usage });
  }

  /** Lists the session for the person, or changes what is said of it. */
  describe(session: string, about: About): void {
    if (about.cwd && !this.#startFolders.has(session)) this.#startFolders.set(session, about.cwd);
    this.#about.set(session, { ...this.#about.get(session), ...about });
    this.#connection?.peer.notify("session/about", { session, ...about });
  }

  /** Moves a listed session to a folder, unless it is there already. */
  move(session: string, cwd: string): void {
    const about = this.#about.get(session);
    if (about && about.cwd !== cwd) this.describe(session, { cwd });
  }

  /** Shows a dialog in the Inbox, until the returned function is called. Without `answer` it needs `onlyShown`. */
  showDialog(session: string, dialog: Dialog, answer?: Answerer): () => void {
    const opened = { ...dialog, session, key: `${++this.#lastDialog}` };
    this.#dialogs.set(opened.key, { opened, answer });
    this.#connection?.peer.notify("dialog/open", opened);
    return () => {
      if (this.#dialogs.delete(opened.key)) {
        this.#connection?.peer.notify("dialog/close", { key: opened.key });
      }
    };
  }

  /** Resolves once `saw` is given the wake's text. */
  expect({ session, reply_id }: SessionWake): Promise<PutOutcome> {
    return new Promise((resolve) => this.#expected.set(session, { replyId: reply_id, resolve }));
  }

  /** Whether a user message is a wake that is on its way in. */
  isWake(session: string, text: string): boolean {
    const expected = this.#expected.get(session);
    return expected !== undefined && text.includes(expected.replyId);
  }

  /** The host has stored this user message. */
  saw(session: string, text: string): void {
    if (!this.isWake(session, text)) return;
    this.#expected.get(session)?.resolve("delivered");
    this.#expected.delete(session);
  }

  close(): void {
    this.#connection?.pipe.close();
    this.#connection = undefined;
  }

  #tellOfTurn(session: string, news: TurnStart | TurnEnd): void {
    // A step that came after its turn's end would count as failed, or as the next turn's.
    this.#steps.flush();
    // Nothing is kept of a session that is not attended, since it may be attended by the time that a shim starts again.
    if (this.#about.get(session)?.attended) {
      const earlier = this.#lastTurns.get(session) ?? [];
      const isNextTurn = !("outcome" in news) && earlier.some((each) => "outcome" in each);
      this.#lastTurns.set(session, [...isNextTurn ? [] : earlier, news].slice(-MOST_TURN_NEWS));
    }
    this.#sendTurn(session, news);
  }

  #sendTurn(session: string, news: TurnStart | TurnEnd, isRepeat?: boolean): void {
    if ("outcome" in news) this.#connection?.peer.notify("turn/end", { session, ...news });
    else this.#connection?.peer.notify("turn/start", { session, ...news, isRepeat });
  }

  #connect(): Connection {
    if (this.#connection) return this.#connection;
    const { platform } = this;
    // Anything that is printed here would land in the host's terminal. The shim is told of a handler's error instead.
    const ignore = (): void => {};
    const send = (line: string): Promise<boolean> =>
      new Promise((sent) => sent(pipe.send(`${line}\n`))).then(() => true, () => false);
    const peer: Connection["peer"] = new Peer(send, {
      incoming: serving<AdapterMethods>({
        "wake/put": async (wake) => ({ value: await platform.put(wake) }),
        "wake/find": async (wake) => ({ value: await platform.find(wake) }),
        // The request may have waited in the pipe while that turn ended and the next began.
        "turn/interrupt": async ({ session, turn }) => ({
          value: this.#running.get(session) === turn && await platform.interrupt!(session, turn),
        }),
        "commands/list": async ({ session }) => ({ value: await platform.commands!(session) }),
        async "commands/run"({ session, name, arguments: args, expires }) {
          if (Date.now() > expires) throw new Error("The request took too long to arrive.");
          await platform.runCommand!(session, name, args);
          return {};
        },
        "dialog/answer": async ({ key, answer, expires }) => {
          // The host was paused, and the person has been told to look at its terminal. The dialog is still open there.
          if (Date.now() > expires) return { value: "unconfirmed" };
          return { value: await this.#dialogs.get(key)?.answer?.(answer) ?? "gone" };
        },
      }, ignore),
      // A line that is not JSON-RPC came from the runtime, not from the shim.
      garbled: ignore,
      closed: () => {
        if (this.#connection?.peer === peer) this.#connection = undefined;
      },
    });
    const pipe = platform.open(lineSplitter(LIMITS.ownLineBytes, peer));
    const connection = this.#connection = { pipe, peer };
    this.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: platform.hostId, version: VERSION },
    }).then((result) => this.#commonInstructions = result?.instructions ?? this.#commonInstructions);
    for (const [session, cwd] of this.#startFolders) peer.notify("session/about", { session, cwd });
    for (const [session, about] of this.#about) this.describe(session, about);
    for (const [session, all] of this.#lastTurns) for (const news of all) this.#sendTurn(session, news, true);
    for (const { opened } of this.#dialogs.values()) peer.notify("dialog/open", opened);
    for (const session of this.#busy) this.tell(session, "busy");
    return connection;
  }

  /** The result is undefined when the shim refuses or ends, or the signal aborts. */
  #request<Method extends keyof ShimRequests>(
    method: Method,
    params: (ShimRequests & AdapterNews)[Method][0],
    signal?: AbortSignal,
  ): Promise<ShimRequests[Method][1] | undefined> {
    return this.#connect().peer.request(method, params, { signal }).catch(() => undefined);
  }
}
