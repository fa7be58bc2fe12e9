/**
 * What two Inboxes say on a pipe: a greeting each way and then JSON-RPC, in marked lines. Only the near end calls. Bodies
 * go in parts, each asked for, so that a large file holds up nothing else and neither end can flood the other.
 *
 * This is not HTTP/2, because Deno's `node:http2` can abort the whole process when a peer closes its session.
 */
import * as z from "zod/mini";
import { type Channel, streamChannel, type Streams } from "../rpc/channel.ts";
import type { MethodsOf } from "../rpc/checked.ts";

/** Raised when one end could do harm by ignoring what the other sends, such as an answer's deadline or a prompt's notes. */
export const PIPE_PROTOCOL = 3;

/** The far end puts this on each request to its own Inbox, which then offers only what a pipe may use. */
export const PIPE_HEADER = "inbox-pipe";

/** Bytes of a body in one step. */
export const PART = 256 * 1024;

/** In milliseconds: how often the near end shows that it is there, and how long the far end goes on without that. */
export const HEARTBEAT = { every: 10_000, missed: 60_000 } as const;

/** The near end's first line. Every protocol keeps these fields, so that any two versions can tell each other apart. */
export const greeting = z.object({
  /** A near end of protocol 1 leaves it out. */
  protocol: z.optional(z.number()),
  /** The far Inbox is started even if it was stopped on purpose. */
  start: z.boolean(),
});

const label = z.string().check(z.maxLength(100));

/** The far end's first line. Every protocol keeps these fields too. */
export const hello = z.object({ protocol: z.number(), version: label, serverSession: label });
export type Hello = z.infer<typeof hello>;

export const part = z.object({ status: z.int(), bytes: z.string(), more: z.boolean() });
export type Part = z.infer<typeof part>;

/** The steps of one HTTP request, which all have its number as `call`. Their `bytes` are in Base64. */
export const FAR_PARAMS = {
  /** A part of the request's body, ahead of the request. */
  put: z.object({ call: z.int(), bytes: z.string() }),
  /** The request, with its body's last part if it is a POST. */
  ask: z.object({ call: z.int(), path: z.string(), bytes: z.optional(z.string()) }),
  more: z.object({ call: z.int() }),
  /** A notification that the rest of the answer is not wanted. */
  drop: z.object({ call: z.int() }),
};
export type FarMethods = MethodsOf<typeof FAR_PARAMS, { ask: Part; more: Part }>;

/** Either end may find the difference. The person reads of it at the near end, so "there" is the far one. */
export function checkProtocols(near: number, far: number): void {
  if (far < near) throw new Error("The Inbox there is older than this one. Update Inbox there.");
  if (far > near) throw new Error("The Inbox there is newer than this one. Update Inbox on this machine.");
}

const MARK = "inbox-pipe ";
/** The most characters in one frame, of which a part takes a third, and in what a login script prints between two. */
const MOST_CHARACTERS = 1024 * 1024;

/** Lines without the mark are passed over. Too many of them in a row count as one line that is too long. */
export function pipeChannel(streams: Streams): Channel {
  const channel = streamChannel(streams, MOST_CHARACTERS);
  let sinceFrame = 0;
  return {
    // The first newline ends any line that something else has begun.
    send: (line) => channel.send(`\n${MARK}${line}`),
    close: channel.close,
    listen: (handlers) =>
      channel.listen({
        tooLong: (...edges) => handlers.tooLong(...edges),
        closed: () => handlers.closed(""),
        growing: (start) => start.startsWith(`${MARK}{`) && handlers.growing?.(start),
        message(line) {
          sinceFrame = line.startsWith(`${MARK}{`) ? 0 : sinceFrame + line.length + 1;
          if (!sinceFrame) handlers.message(line.slice(MARK.length));
          if (sinceFrame > MOST_CHARACTERS) handlers.tooLong("", Promise.resolve(""), MOST_CHARACTERS);
        },
      }),
  };
}
