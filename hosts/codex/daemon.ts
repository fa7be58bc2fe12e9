/** A second client of Codex's daemon. It never answers a request with an error, which would deny the command. */
import { messageOf } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { Peer } from "../../core/rpc/peer.ts";
import { Watch } from "../../core/watch.ts";
import { type Command, moduleUrl } from "../../system/program.ts";
import { ask, initialize } from "./protocol.ts";
import type { openSocket } from "./socket.ts";

type Socket = ReturnType<typeof openSocket>;
export type Fields = Record<string, unknown>;

/** In milliseconds. */
const REQUEST_TIMEOUT = 5_000;
/** The same while a shim finds its thread. It does that only once, and while a starting host loads the machine. */
export const START_TIMEOUT = 60_000;
/** These come with each call or many times a second, and say nothing that Inbox shows. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/commandExecution/outputDelta",
  "item/commandExecution/terminalInteraction",
  "item/fileChange/outputDelta",
  "item/mcpToolCall/progress",
  "item/autoApprovalReview/started",
  "item/autoApprovalReview/completed",
  "item/reasoning/summaryPartAdded",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
  "turn/diff/updated",
  "turn/plan/updated",
  "turn/moderationMetadata",
  "hook/started",
  "hook/completed",
  "thread/goal/updated",
  "thread/goal/cleared",
];

/** A subagent's thread is none, nor is one that only makes a title. */
export function isSession(thread: Fields): boolean {
  return !thread.parentThreadId && !thread.ephemeral;
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export class Daemon implements Disposable {
  /** A notification, or with an id a request. */
  onMessage?: (method: string, params: Fields, id: unknown) => void;
  /** Resolves when the connection has ended. */
  readonly ended: Promise<void>;
  readonly #watch = new Watch();
  readonly #socket: Socket;
  readonly #peer: Peer;

  static async connect(codex: Command, log: (text: string) => void): Promise<Daemon> {
    const module: { openSocket: typeof openSocket } = await import(moduleUrl("hosts/codex/socket.ts"));
    return new Daemon(module.openSocket(codex), log);
  }

  private constructor(socket: Socket, log: (text: string) => void) {
    this.#socket = socket;
    const send = (line: string): Promise<boolean> =>
      new Promise((written) => this.isOpen ? socket.send(line, (error) => written(!error)) : written(false));
    const peer = this.#peer = new Peer(send, {
      incoming: ({ method, params, id }) => {
        try {
          this.onMessage?.(method, params, id);
        } catch (error) {
          log(`failed at a message of Codex's daemon: ${messageOf(error)}`);
        }
      },
      garbled: () => log("Codex's daemon sent what is no message."),
    });
    socket.on("error", (error) => log(`lost Codex's daemon: ${messageOf(error)}`));
    socket.on("message", (data) => peer.message(`${data}`));
    socket.on("close", () => peer.closed());
    for (const event of ["open", "close"]) socket.on(event, () => this.#watch.changed());
    this.ended = new Promise((resolve) => socket.on("close", () => resolve()));
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  async initialize(): Promise<void> {
    await this.#watch.until(() => this.#socket.readyState !== WebSocket.CONNECTING, {
      timeout: START_TIMEOUT,
    });
    await initialize(this.#peer, { optOutNotificationMethods: UNWANTED }, START_TIMEOUT);
  }

  /** If it fails with Refused, the daemon certainly did not do what was asked. */
  request(method: string, params: object, timeout: number = REQUEST_TIMEOUT): Promise<Fields> {
    return ask(this.#peer, method, params, timeout);
  }

  send(message: object): void {
    if (this.isOpen) this.#socket.send(JSON.stringify(message));
  }

  [Symbol.dispose](): void {
    this.#socket.terminate();
  }
}
