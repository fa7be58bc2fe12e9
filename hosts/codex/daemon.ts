/** A second client of Codex's daemon. It never answers a request with an error, which would deny the command. */
import { Buffer } from "node:buffer";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { Watch } from "../../core/watch.ts";
import { VERSION } from "../../system/program.ts";
import { frame, handshake, messagesOf, OPCODES } from "./frames.ts";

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

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export class Daemon implements Disposable {
  /** A notification, or with an id a request. */
  onMessage?: (method: string, params: Fields, id: unknown) => void;
  /** Resolves when the connection has ended. */
  readonly ended: Promise<void>;
  readonly #watch = new Watch();
  readonly #child: Deno.ChildProcess;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #asked = new Map<unknown, Fields | null>();
  #state: "opening" | "open" | "ended" = "opening";
  #lastId = 0;

  /** The proxy only connects to a daemon that runs, and starts none. */
  constructor(program: string, readonly log: (text: string) => void) {
    this.#child = new Deno.Command(program, {
      args: ["app-server", "proxy"],
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    this.#writer = this.#child.stdin.getWriter();
    this.#write(handshake());
    this.ended = this.#read().catch((error) => log(`failed to read Codex's daemon: ${messageOf(error)}`))
      .finally(() => this[Symbol.dispose]());
  }

  get isOpen(): boolean {
    return this.#state === "open";
  }

  async initialize(): Promise<void> {
    await this.#watch.until(() => this.#state !== "opening", { timeout: REQUEST_TIMEOUT });
    await this.request("initialize", {
      clientInfo: { name: "inbox", version: VERSION },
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
    if (this.isOpen) this.#write(frame(OPCODES.text, Buffer.from(JSON.stringify(message))));
  }

  [Symbol.dispose](): void {
    if (this.#state === "ended") return;
    this.#state = "ended";
    this.#watch.changed();
    try {
      this.#child.kill();
    } catch {
      // It has already exited.
    }
  }

  #write(bytes: Uint8Array): void {
    this.#writer.write(bytes).catch((error) =>
      this.log(`failed to write to Codex's daemon: ${messageOf(error)}`)
    );
  }

  async #read(): Promise<void> {
    for await (const message of messagesOf(this.#child.stdout)) {
      if (message === "open") this.#state = "open";
      else if (message[0] === OPCODES.close) return;
      else if (message[0] === OPCODES.ping) this.#write(frame(OPCODES.pong, message[1]));
      else if (message[0] === OPCODES.text) this.#receive(fieldsOf(JSON.parse(message[1].toString())));
      this.#watch.changed();
    }
  }

  #receive(message: Fields): void {
    const { id, method, params } = message;
    if (typeof method === "string") this.onMessage?.(method, fieldsOf(params), id);
    else if (this.#asked.has(id)) this.#asked.set(id, message);
  }
}
