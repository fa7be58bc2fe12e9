/**
 * What two Inboxes say on a pipe: marked lines of JSON. The near end takes a step, and the far end answers it. Bodies
 * go in parts, each asked for, so that a large file holds up nothing else and neither end can flood the other.
 *
 * This is not HTTP/2, because Deno's `node:http2` can abort the whole process when a peer closes its session.
 */

/** Raised when one end could do harm by ignoring what the other sends, such as an answer's deadline or a prompt's notes. */
export const PIPE_PROTOCOL = 2;

/** The far end puts this on each request to its own Inbox, which then offers only what a pipe may use. */
export const PIPE_HEADER = "inbox-pipe";

/** Bytes of a body in one step. */
export const PART = 256 * 1024;

/** In milliseconds: how often the near end shows that it is there, and how long the far end goes on without that. */
export const HEARTBEAT = { every: 10_000, missed: 60_000 } as const;

/** All steps of one call have its `id`. Their `bytes` are in Base64. */
export type Step =
  /** With `start`, the far Inbox is started even if it was stopped on purpose. */
  | { step: "hello"; id: number; start: boolean }
  /** A part of a request's body, ahead of the request. */
  | { step: "put"; id: number; bytes: string }
  /** The request, with its body's last part if it is a POST. */
  | { step: "ask"; id: number; path: string; bytes?: string }
  | { step: "more"; id: number }
  /** The only step that gets no answer. */
  | { step: "drop"; id: number };

export interface Hello {
  protocol: number;
  version: string;
  serverSession: string;
}

/** The answer to `ask` and to `more`. */
export interface Part {
  status: number;
  bytes: string;
  more: boolean;
}

const MARK = "inbox-pipe ";
/** Characters. A part takes a third of this, and the rest is for whatever a login script prints. */
const MOST_BETWEEN_FRAMES = 1024 * 1024;

/** The first newline ends any line that something else has begun. */
export function frameOf(message: object): string {
  return `\n${MARK}${JSON.stringify(message)}\n`;
}

/** Lines without the mark are passed over. */
export async function* framesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<unknown> {
  const decoder = new TextDecoder();
  let [line, sinceFrame] = ["", 0];
  for await (const chunk of stream) {
    sinceFrame += chunk.length;
    if (sinceFrame > MOST_BETWEEN_FRAMES) throw new Error("It sends text without end, which no Inbox does.");
    const [first, ...more] = decoder.decode(chunk, { stream: true }).split("\n");
    line += first;
    for (const next of more) {
      if (line.startsWith(MARK)) {
        sinceFrame = 0;
        yield JSON.parse(line.slice(MARK.length));
      }
      line = next;
    }
  }
}
