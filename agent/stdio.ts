/** The shim's end of JSON-RPC on stdin and stdout. */
import { LIMITS } from "../core/limits.ts";
import { streamChannel } from "../core/rpc/channel.ts";
import { type Incoming, Peer } from "../core/rpc/peer.ts";

/** In milliseconds. A client that has closed its end may never read what is left. */
const FLUSH_TIMEOUT = 2_000;

export class Stdio {
  readonly #channel = streamChannel(
    { readable: Deno.stdin.readable, writable: Deno.stdout.writable },
    LIMITS.requestBytes,
  );
  readonly #untaken: Incoming[] = [];
  #lastWrite: Promise<boolean> = Promise.resolve(true);
  readonly peer: Peer = new Peer((line) => this.#lastWrite = this.#channel.send(line), {
    incoming: (message) => this.#untaken.push(message),
  });

  /** Resolves once all answers so far are written. An exit before that would cut them off. */
  async flush(): Promise<void> {
    await Promise.race([this.#lastWrite, new Promise((late) => setTimeout(late, FLUSH_TIMEOUT))]);
  }

  /**
   * Resolves at the end of input. A line is read only once `take` has finished with those before it, which may have had
   * to load code, so that no answer of an adapter's overtakes the events that it sent first.
   *
   * The shim's own requests stay open after that. A wake that failed here would count as not confirmed, while one that is
   * left in flight is looked for in the transcript by the next shim.
   */
  serve(take: (message: Incoming) => Promise<void>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let turn = Promise.resolve();
    const read = (line: string): Promise<void> =>
      turn = turn.then(async () => {
        this.peer.message(line);
        for (const message of this.#untaken.splice(0)) await take(message);
      }).catch(reject);
    this.#channel.listen({
      message: read,
      tooLong: (...edges) => this.peer.tooLong(...edges),
      closed: (rest) => read(rest).then(resolve),
    });
    return promise;
  }
}
