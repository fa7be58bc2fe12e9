/** A second client of Codex's daemon. It never answers a request with an error, which would deny the command. */
import { messageOf } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { Watch } from "../../core/watch.ts";
import { type Command, moduleUrl } from "../../system/program.ts";
import { CLIENT_INFO } from "./protocol.ts";
import type { openSocket } from "./socket.ts";

type Socket = ReturnType<typeof openSocket>;
export type Fields = Record<string, unknown>;

/** In milliseconds. */
const REQUEST_TIMEOUT = 5_000;
/** These come many times a second, and say nothing that Inbox shows. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/commandExecution/outputDelta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
  "turn/diff/updated",
];

/** The daemon answered with an error, so it certainly did not do what was asked. */
export class Refused extends Error {}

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
  readonly #asked = new Map<unknown, Fields | null>();
  #lastId = 0;

  static async connect(codex: Command, log: (text: string) => void): Promise<Daemon> {
    const module: { openSocket: typeof openSocket } = await import(moduleUrl("hosts/codex/socket.ts"));
    return new Daemon(module.openSocket(codex), log);
  }

  private constructor(socket: Socket, log: (text: string) => void) {
    this.#socket = socket;
    socket.on("error", (error) => log(`lost Codex's daemon: ${messageOf(error)}`));
    socket.on("message", (data) => {
      try {
        this.#receive(fieldsOf(JSON.parse(`${data}`)));
      } catch (error) {
        log(`failed at a message of Codex's daemon: ${messageOf(error)}`);
      }
    });
    for (const event of ["open", "message", "close"]) socket.on(event, () => this.#watch.changed());
    this.ended = new Promise((resolve) => socket.on("close", () => resolve()));
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  async initialize(): Promise<void> {
    await this.#watch.until(() => this.#socket.readyState !== WebSocket.CONNECTING, {
      timeout: REQUEST_TIMEOUT,
    });
    await this.request("initialize", {
      clientInfo: CLIENT_INFO,
      capabilities: { experimentalApi: true, optOutNotificationMethods: UNWANTED },
    });
    this.send({ method: "initialized" });
  }

  async request(method: string, params: object): Promise<Fields> {
    const id = ++this.#lastId;
    this.#asked.set(id, null);
    this.send({ id, method, params });
    await this.#watch.until(() => this.#asked.get(id) || !this.isOpen, { timeout: REQUEST_TIMEOUT });
    const response = this.#asked.get(id);
    this.#asked.delete(id);
    if (!response) throw new Error(`${method}: no answer came`);
    if (response.error) throw new Refused(`${method}: error ${fieldsOf(response.error).code}`);
    return fieldsOf(response.result);
  }

  send(message: object): void {
    if (this.isOpen) this.#socket.send(JSON.stringify(message));
  }

  [Symbol.dispose](): void {
    this.#socket.terminate();
  }

  #receive(message: Fields): void {
    const { id, method, params } = message;
    if (typeof method === "string") this.onMessage?.(method, fieldsOf(params), id);
    else if (this.#asked.has(id)) this.#asked.set(id, message);
  }
}
