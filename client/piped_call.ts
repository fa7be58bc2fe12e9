/** One call that came through a pipe, made to this machine's Inbox and answered in parts. */
import { Buffer } from "node:buffer";
import { PART, type Part, PIPE_HEADER } from "../core/machines/frames.ts";
import { send } from "./http.ts";
import { personKey } from "./person.ts";

export class PipedCall {
  readonly #stop = new AbortController();
  readonly #body: Uint8Array[] = [];
  #status = 0;
  /** What is left of an answer. Only events have a reader instead, since they never end. */
  #rest: Uint8Array = new Uint8Array();
  #events?: ReadableStreamDefaultReader<Uint8Array>;

  constructor(readonly dir: string, readonly url: string) {}

  put(bytes: Uint8Array): void {
    this.#body.push(bytes);
  }

  ask(path: string): Promise<Part> {
    return this.#unlessDropped(async () => {
      const response = await send(`${this.url}/api/inbox/${path}`, {
        secret: personKey(this.dir),
        headers: { [PIPE_HEADER]: "1" },
        bytes: this.#body.length ? Buffer.concat(this.#body.splice(0)) : undefined,
        signal: this.#stop.signal,
      });
      this.#status = response.status;
      if (response.headers.get("content-type") === "text/event-stream") {
        this.#events = response.body?.getReader();
      } else this.#rest = await response.bytes();
      return this.more();
    });
  }

  more(): Promise<Part> {
    return this.#unlessDropped(async () => {
      const read = this.#rest.length ? undefined : await this.#events?.read();
      const bytes = read?.value ?? this.#rest;
      this.#rest = bytes.subarray(PART);
      const more = this.#events ? !read?.done : this.#rest.length > 0;
      return { status: this.#status, bytes: bytes.subarray(0, PART).toBase64(), more };
    });
  }

  drop(): void {
    this.#stop.abort();
  }

  /** The near end expects an answer to every step, also to one that it has given up on. */
  #unlessDropped(step: () => Promise<Part>): Promise<Part> {
    return step().catch((error) => {
      if (this.#stop.signal.aborted) return { status: 0, bytes: "", more: false };
      throw new Error("The Inbox there has stopped answering.", { cause: error });
    });
  }
}
