/**
 * The event stream. It is only a cursor into the history, read as fast as the client takes it: replay
 * and live are one loop with no gap between them, and a client that never reads costs no memory.
 */
import { Hono } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import * as z from "zod";
import { parseInput } from "../../core/input.ts";
import { isPerson } from "../guards.ts";
import { explain, type Instance } from "../instance.ts";

const BATCH = 200;
/** In milliseconds. */
const TIMES = { keepAlive: 20_000, reconnect: 500 };

const start = z.object({ cursor: z.coerce.number().int().min(0).optional() });

/** Changes whenever something that the window shows does, without a record. */
function stateOf({ inbox, update, notice }: Instance): string {
  return [
    inbox.presence.version,
    inbox.live.version,
    inbox.decisions.version,
    inbox.history.indexer.version,
    update?.version,
    notice?.code,
  ].join(" ");
}

async function follow(
  instance: Instance,
  stream: SSEStreamingApi,
  from: number,
  isAllowed: () => boolean,
): Promise<void> {
  const { inbox: { index, history, watch }, registry: { serverSession } } = instance;
  const closed = new AbortController();
  stream.onAbort(() => closed.abort());
  const hello = { serverSession, cursor: index.cursor() };
  let [cursor, shown] = [Math.min(from, hello.cursor), stateOf(instance)];
  await stream.writeSSE({ event: "hello", data: JSON.stringify(hello), retry: TIMES.reconnect });

  while (true) {
    const news = await watch.until(
      () => index.cursor() > cursor || stateOf(instance) !== shown || !isAllowed(),
      {
        signal: closed.signal,
        timeout: TIMES.keepAlive,
      },
    );
    if (closed.signal.aborted || !isAllowed()) return;
    if (!news) await stream.write(":\n\n");
    const records = index.linesAfter(cursor, BATCH).map(({ seq, kind, id, threadId, folder }) => (
      { seq, kind, id, thread_id: threadId, project_id: threadId && history.project(folder)?.id }
    ));
    for (const record of records) {
      await stream.writeSSE({ event: "record", id: `${cursor = record.seq}`, data: JSON.stringify(record) });
    }
    if (stateOf(instance) === shown) continue;
    shown = stateOf(instance);
    await stream.writeSSE({ event: "state", data: "{}" });
  }
}

export function eventRoutes(instance: Instance): Hono {
  return new Hono().get("/events", (c) => {
    // Hono answers HEAD from this route too, and would never close the stream.
    if (c.req.method === "HEAD") return c.body(null);
    const { cursor = Infinity } = parseInput(start, {
      cursor: c.req.header("last-event-id") || c.req.query("cursor") || undefined,
    });
    return streamSSE(c, async (stream) => {
      instance.windows++;
      await follow(instance, stream, cursor, () => isPerson(instance, c)).catch((error) =>
        explain(instance, error)
      );
      instance.windows--;
    });
  });
}
