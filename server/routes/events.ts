/**
 * The event stream. It is only a cursor into the journal, read as fast as the client takes it: replay
 * and live are one loop with no gap between them, and a client that never reads costs no memory.
 */
import { Hono } from "hono";
import * as z from "zod";
import { parseInput } from "../../core/input.ts";
import type { Entry } from "../../core/thread/state.ts";
import { isPerson } from "../guards.ts";
import type { Instance } from "../instance.ts";

const BATCH = 200;
const KEEP_ALIVE = 20_000;

const start = z.object({ cursor: z.coerce.number().int().min(0).optional() });

function event(name: string, data: object, id?: number): string {
  return `event: ${name}\n${id === undefined ? "" : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`;
}

function recordEvent({ seq, kind, id, thread }: Entry): string {
  return event("record", {
    seq,
    kind,
    id,
    thread_id: thread?.id ?? null,
    project_id: thread?.project.id ?? null,
  }, seq);
}

export function eventRoutes(instance: Instance): Hono {
  const { store, registry: { serverSession } } = instance;
  /** Changes whenever something that the window shows does, without a record. */
  const state = (): string =>
    `${store.presence.version} ${instance.update?.version} ${instance.notice?.code}`;

  return new Hono().get("/events", (c) => {
    // Hono answers HEAD from this route too, and would never close the stream.
    if (c.req.method === "HEAD") return c.body(null);
    const asked = parseInput(start, {
      cursor: c.req.header("last-event-id") || c.req.query("cursor") || undefined,
    });
    let cursor = Math.min(asked.cursor ?? Infinity, store.cursor);
    let shown = state();
    const closed = new AbortController();
    closed.signal.addEventListener("abort", () => instance.windows--);
    instance.windows++;

    const encoder = new TextEncoder();
    const stream = new ReadableStream<Uint8Array>({
      start: (out) =>
        out.enqueue(encoder.encode(`retry: 500\n${event("hello", { serverSession, cursor: store.cursor })}`)),
      cancel: () => closed.abort(),
      async pull(out) {
        await store.watch.until(() => store.cursor > cursor || state() !== shown, {
          signal: closed.signal,
          timeout: KEEP_ALIVE,
        });
        if (closed.signal.aborted) return;
        if (!isPerson(instance, c)) {
          closed.abort();
          return out.close();
        }
        const entries = store.catalog.after(cursor, BATCH);
        cursor = entries.at(-1)?.seq ?? cursor;
        const text = entries.map(recordEvent).join("") + (state() === shown ? "" : event("state", {}));
        shown = state();
        out.enqueue(encoder.encode(text || ":\n\n"));
      },
    });
    return c.body(stream, 200, { "content-type": "text/event-stream" });
  });
}
