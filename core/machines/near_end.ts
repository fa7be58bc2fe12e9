/** The end of a pipe that asks. Nothing that comes back is trusted, and nothing that it sends is a key. */
import { messageOf } from "../errors.ts";
import { fieldsOf } from "../input.ts";
import { frameOf, framesOf, type Hello, PART, type Part, PIPE_PROTOCOL, type Step } from "./frames.ts";

/** A running command's stdout and stdin. */
export interface Pipe {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
  /** Resolves once the command has ended, with the reason in its own words. */
  ended: Promise<string>;
  close(): void;
}

/** In milliseconds. A first start from source downloads its libraries. */
const HELLO_TIMEOUT = 25_000;

/** Gives the fields that an answer has to have, or false. The commands load this file too, and have no zod. */
type Reader<T> = (frame: Record<string, unknown>) => T | false;

function isLabel(value: unknown): value is string {
  return typeof value === "string" && value.length <= 100;
}

const hello: Reader<Hello> = ({ protocol, version, serverSession }) =>
  typeof protocol === "number" && isLabel(version) && isLabel(serverSession) &&
  { protocol, version, serverSession };

const part: Reader<Part> = ({ status, bytes, more }) =>
  typeof status === "number" && Number.isInteger(status) && typeof bytes === "string" &&
  typeof more === "boolean" && { status, bytes, more };

/** The pipe has ended. Its message says why. */
export class CutOff extends Error {}

/** A write fails only once the command has ended, and `pipe.ended` says why. */
function ignore(): void {}

export class NearEnd {
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  /** The steps that await their answer, by their call's id. */
  readonly #asked = new Map<unknown, PromiseWithResolvers<unknown>>();
  readonly #closed = new AbortController();
  #heardAt = 0;
  #reason?: string;
  #calls = 0;

  constructor(readonly pipe: Pipe) {
    this.#writer = pipe.writable.getWriter();
    void pipe.ended.then((reason) => this.close(reason));
    this.#read().catch((error) =>
      this.close(error instanceof SyntaxError ? "What it sends is garbled." : messageOf(error))
    );
  }

  close(reason: string): void {
    if (this.#reason !== undefined) return;
    this.#reason = reason;
    this.pipe.close();
    this.#writer.abort().catch(ignore);
    for (const { reject } of this.#asked.values()) reject(new CutOff(reason));
    this.#closed.abort();
  }

  /** Closes the pipe if nothing at all comes for so long while this work waits. On a slow link, other answers may be ahead of it. */
  async within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
    const check = (): void => {
      const left = this.#heardAt + milliseconds - Date.now();
      if (left > 0) timer = setTimeout(check, left);
      else this.close(`It has not answered for ${milliseconds / 1000} s.`);
    };
    let timer = setTimeout(check, milliseconds);
    return await work.finally(() => clearTimeout(timer));
  }

  /** `ownSession` is the `serverSession` of this Inbox. */
  async greet(ownSession: string, { start }: { start: boolean }): Promise<Hello> {
    const step: Step = { step: "hello", id: ++this.#calls, start };
    const far = await this.within(HELLO_TIMEOUT, this.#take(step, hello));
    if (far.protocol !== PIPE_PROTOCOL) {
      throw new Error("Its Inbox and this one are too far apart in version. Install the same on both.");
    }
    if (far.serverSession === ownSession) throw new Error("That leads back to this Inbox.");
    return far;
  }

  /** The answer to a request, in parts. It is a POST if it has a body. */
  async *call(
    path: string,
    { body, signal }: { body?: Uint8Array; signal?: AbortSignal } = {},
  ): AsyncGenerator<{ status: number; bytes: Uint8Array<ArrayBuffer> }> {
    const id = ++this.#calls;
    let more = true;
    try {
      for (; body && body.length > PART; body = body.subarray(PART)) {
        await this.#take({ step: "put", id, bytes: body.subarray(0, PART).toBase64() }, () => true, signal);
      }
      for (
        let step: Step = { step: "ask", id, path, bytes: body?.toBase64() };
        more;
        step = { step: "more", id }
      ) {
        const answer: Part = await this.#take(step, part, signal);
        more = answer.more;
        yield { status: answer.status, bytes: Uint8Array.fromBase64(answer.bytes) };
      }
    } finally {
      if (more) this.#send({ step: "drop", id });
    }
  }

  async #take<T>(step: Step, read: Reader<T>, signal?: AbortSignal): Promise<T> {
    if (this.#reason !== undefined) throw new CutOff(this.#reason);
    signal?.throwIfAborted();
    const { promise, reject } = this.#asked.getOrInsert(step.id, Promise.withResolvers());
    const giveUp = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", giveUp);
    this.#send(step);
    const answer = read(fieldsOf(await promise.finally(() => signal?.removeEventListener("abort", giveUp))));
    if (answer) return answer;
    throw new Error("What answers there is no Inbox.");
  }

  #send(step: Step): void {
    this.#writer.write(new TextEncoder().encode(frameOf(step))).catch(ignore);
  }

  async #read(): Promise<void> {
    // The signal lets go of the command's stdout, which something that it started may still hold.
    for await (const frame of framesOf(this.pipe.readable.pipeThrough(new TransformStream(), this.#closed))) {
      this.#heardAt = Date.now();
      const { id } = fieldsOf(frame);
      const asked = this.#asked.get(id);
      if (!asked) throw new Error("It answers what nobody asked.");
      this.#asked.delete(id);
      asked.resolve(frame);
    }
  }
}
