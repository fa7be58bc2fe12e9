/**
 * The event stream. It is only a cursor into the history, read as fast as the client takes it: replay
 * and live are one loop with no gap between them, and a client that never reads costs no memory.
 */
import type { SSEStreamingApi } from "hono/streaming";
import { cursorIn, eventStream } from "../event_stream.ts";
import { seesMachines } from "../guards.ts";
import type { Instance } from "../instance.ts";
import type { Machines } from "../machines/machines.ts";
import type { Operations } from "./operation.ts";

const BATCH = 200;
/** In milliseconds. */
const TIMES = { keepAlive: 20_000, reconnect: 500 };

/** A version of each thing that the window shows and that can change without a record, by its name in the event `state`. */
function stateOf(
  { inbox, update, notice, starts, notifier }: Instance,
  machines?: Machines,
): Record<string, unknown> {
  const { presence, live, decisions, history } = inbox;
  return {
    sessions: (machines?.sessions ?? live.list).version,
    threads: presence.version + live.threadsVersion + history.indexer.version,
    decisions: decisions.version,
    starts: starts.list.version,
    notices: `${update?.version} ${notice?.code}`,
    machines: machines?.version,
    // Only an Inbox that has joined this one sees no machines, and only that one follows the waits.
    ...machines ? { notifications: notifier.version } : { waits: notifier.own.version },
  };
}

async function follow(
  instance: Instance,
  stream: SSEStreamingApi,
  { from = Infinity, machines, signal }: { from?: number; machines?: Machines; signal: AbortSignal },
): Promise<void> {
  const { inbox: { index, history, watch }, registry: { serverSession } } = instance;
  const hello = { serverSession, cursor: index.cursor() };
  let [cursor, farCursor, shown] = [
    Math.min(from, hello.cursor),
    machines?.cursor,
    stateOf(instance, machines),
  ];
  const changed = (): string[] =>
    Object.entries(stateOf(instance, machines)).flatMap(([name, version]) =>
      version === shown[name] ? [] : name
    );
  await stream.writeSSE({ event: "hello", data: JSON.stringify(hello), retry: TIMES.reconnect });

  while (true) {
    const news = await watch.until(
      () => index.cursor() > cursor || machines?.cursor !== farCursor || changed().length,
      { signal, timeout: TIMES.keepAlive },
    );
    if (signal.aborted) return;
    if (!news) await stream.write(":\n\n");
    const records = index.linesAfter(cursor, BATCH).map(({ seq, kind, id, threadId, folder }) => (
      { seq, kind, id, thread_id: threadId, project_id: threadId && history.project(folder)?.id }
    ));
    for (const record of records) {
      await stream.writeSSE({ event: "record", id: `${cursor = record.seq}`, data: JSON.stringify(record) });
    }
    const farRecords = machines?.recordsAfter(farCursor ?? 0) ?? [];
    farCursor = machines?.cursor;
    for (const record of farRecords) {
      await stream.writeSSE({ event: "far_record", data: JSON.stringify(record) });
    }
    const state = { changed: changed() };
    shown = stateOf(instance, machines);
    if (state.changed.length) await stream.writeSSE({ event: "state", data: JSON.stringify(state) });
  }
}

export const eventOperations = {
  "GET /events"({ instance, http }) {
    const [from, machines] = [cursorIn(http), seesMachines(http) ? instance.machines : undefined];
    return eventStream(
      instance,
      http,
      (stream, signal) => follow(instance, stream, { from, machines, signal }),
    );
  },
} satisfies Partial<Operations>;
