/** The end of a pipe that asks. Nothing that comes back is trusted, and nothing that it sends is a key. */
import type { Schema } from "../input.ts";
import type { Channel, Streams } from "../rpc/channel.ts";
import { CutOff, Peer, Refused } from "../rpc/peer.ts";
import { oneLine } from "../text.ts";
import {
  checkProtocols,
  type FarMethods,
  type Hello,
  hello,
  PART,
  type Part,
  part,
  PIPE_PROTOCOL,
  pipeChannel,
} from "./frames.ts";

/** A running command's stdout and stdin. */
export interface Pipe extends Streams {
  /** Resolves once the command has ended, with the reason in its own words. */
  ended: Promise<string>;
  close(): void;
}

/** In milliseconds. A first start from source downloads its libraries. */
const HELLO_TIMEOUT = 25_000;

const NO_INBOX = "What answers there is no Inbox.";
const GARBLED = "What it sends is garbled.";

function read<T>(schema: Schema<T>, answer: unknown): T {
  const { data } = schema.safeParse(answer);
  if (!data) throw new Error(NO_INBOX);
  return data;
}

export class NearEnd {
  readonly #channel: Channel;
  readonly #peer: Peer<FarMethods>;
  readonly #closed = new AbortController();
  /** Set while the far end's first line is awaited. */
  #greeting?: PromiseWithResolvers<string>;
  #heardAt = 0;
  #calls = 0;

  constructor(readonly pipe: Pipe) {
    // The signal lets go of the command's stdout, which something that it started may still hold.
    const readable = pipe.readable.pipeThrough(new TransformStream(), this.#closed);
    this.#channel = pipeChannel({ readable, writable: pipe.writable });
    this.#peer = new Peer(this.#channel.send, {
      incoming: () => this.close(NO_INBOX),
      garbled: () => this.close(GARBLED),
      stray: () => this.close("It answers what nobody asked."),
    });
    this.#channel.listen({
      message: (line) => {
        this.#heardAt = performance.now();
        if (this.#greeting) this.#greeting.resolve(line);
        else this.#peer.message(line);
        this.#greeting = undefined;
      },
      // On a slow link, one frame can take longer than a machine may be silent.
      growing: () => this.#heardAt = performance.now(),
      tooLong: () => this.close("It sends text without end, which no Inbox does."),
      // The pipe is closed once its command has ended, since only that gives the reason.
      closed() {},
    });
    void pipe.ended.then((reason) => this.close(reason));
  }

  /** Open and later calls fail with CutOff, which has this reason. */
  close(reason: string): void {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort(new CutOff(reason));
    this.pipe.close();
    this.#channel.close();
    this.#peer.end(reason);
    this.#greeting?.reject(this.#closed.signal.reason);
  }

  /** Closes the pipe if nothing at all comes for so long while this work waits. On a slow link, other answers may be ahead of it. */
  async within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
    const check = (): void => {
      const left = this.#heardAt + milliseconds - performance.now();
      if (left > 0) timer = setTimeout(check, left);
      else this.close(`It has not answered for ${milliseconds / 1000} s.`);
    };
    let timer = setTimeout(check, milliseconds);
    return await work.finally(() => clearTimeout(timer));
  }

  /** `ownSession` is the `serverSession` of this Inbox. */
  async greet(ownSession: string, { start }: { start: boolean }): Promise<Hello> {
    this.#closed.signal.throwIfAborted();
    const { promise } = this.#greeting = Promise.withResolvers();
    // A far end of protocol 1 answers only a line that has `step` and `id`.
    const greeting = { step: "hello", id: 0, protocol: PIPE_PROTOCOL, start };
    void this.#channel.send(JSON.stringify(greeting));
    const answer = await this.within(HELLO_TIMEOUT, promise).then(JSON.parse).catch((error) => {
      throw error instanceof SyntaxError ? new CutOff(GARBLED) : error;
    });
    const far = read(hello, answer);
    checkProtocols(PIPE_PROTOCOL, far.protocol);
    if (far.serverSession === ownSession) throw new Error("That leads back to this Inbox.");
    return far;
  }

  /** The answer to a request, in parts. It is a POST if it has a body. */
  async *call(
    path: string,
    { body, signal }: { body?: Uint8Array; signal?: AbortSignal } = {},
  ): AsyncGenerator<{ status: number; bytes: Uint8Array<ArrayBuffer> }> {
    const call = ++this.#calls;
    // The far end answers every step, also one that was given up.
    const options = { signal, late(): void {} };
    let answer: Part | undefined;
    try {
      for (; body && body.length > PART; body = body.subarray(PART)) {
        await this.#peer.request("put", { call, bytes: body.subarray(0, PART).toBase64() }, options);
      }
      do {
        const step = answer
          ? this.#peer.request("more", { call }, options)
          : this.#peer.request("ask", { call, path, bytes: body?.toBase64() }, options);
        answer = read(part, await step);
        yield { status: answer.status, bytes: Uint8Array.fromBase64(answer.bytes) };
      } while (answer.more);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      // A far end refuses a step only when its own Inbox has failed it, and then it ends.
      this.close(oneLine(error.message, 300));
      throw this.#closed.signal.reason;
    } finally {
      if (answer?.more !== false) this.#peer.notify("drop", { call });
    }
  }
}
