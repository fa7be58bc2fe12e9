/** What every stream of server-sent events has: a cursor to start from, and an end once its caller's key is void. */
import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import * as z from "zod";
import { parseInput } from "../core/input.ts";
import { explain, type Instance } from "./instance.ts";

const start = z.object({ cursor: z.coerce.number().int().min(0).optional() });

export function cursorIn(c: Context): number | undefined {
  return parseInput(start, { cursor: c.req.header("last-event-id") || c.req.query("cursor") || undefined })
    .cursor;
}

/** `follow` writes until its signal aborts. */
export function eventStream(
  instance: Instance,
  c: Context,
  follow: (stream: SSEStreamingApi, signal: AbortSignal) => Promise<void>,
): Response {
  // Hono answers HEAD from a GET route too, and would never close the stream.
  if (c.req.method === "HEAD") return c.body(null);
  const { kind, isAllowed } = c.var.caller;
  // nginx would hold the events back.
  c.header("x-accel-buffering", "no");
  return streamSSE(c, async (stream) => {
    const ended = new AbortController();
    stream.onAbort(() => ended.abort());
    void instance.inbox.watch.until(() => !isAllowed(), ended).then(() => ended.abort());
    const takeBack = kind === "pipe" ? instance.notifier.leaveToJoiner() : undefined;
    await follow(stream, ended.signal).catch((error) => explain(instance, error));
    takeBack?.();
    ended.abort();
  });
}
