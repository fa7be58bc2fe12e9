/**
 * One event stream for all tabs, since a browser allows six connections to an origin. The tab that
 * holds a Web Lock reads it and tells the others; when that tab closes, the next takes over.
 */
import { EventSource } from "eventsource";
import { withMachineIds } from "../../../core/machines/ids.ts";
import type { Kind } from "../../../core/thread/records.ts";
import { API, bearer, online, takeRefusal } from "./api.ts";

const NAME = "inbox.events";
const REOPEN_PAUSE = 1_000;

/** A line that was stored. One that deletes names no thread. */
export interface StoredLine {
  seq: number;
  kind: Kind;
  thread_id: string | null;
}

type News = { type: "connected" | "lost" } | { type: "changed"; line?: StoredLine; names?: string[] };

interface Handlers {
  connected(): void;
  /** Without a line, something changed that is not stored, and `names` are those of the event `state`. */
  changed(line?: StoredLine, names?: string[]): void;
}

/** Resolves when the stream has closed for good; it outlasts a lost connection by itself. */
function read(
  key: string,
  signal: AbortSignal,
  tell: (news: News) => void,
): Promise<void> {
  const source = new EventSource(`${API}/events`, {
    async fetch(url, init) {
      const response = await fetch(url, { ...init, headers: { ...init.headers, ...bearer(key) } });
      // The source drops the body of a refusal, which says why the key no longer works.
      if (response.status === 401) await takeRefusal(response.clone(), key);
      return response;
    },
  });
  source.addEventListener("hello", () => tell({ type: "connected" }));
  source.addEventListener("state", ({ data }) => tell({ type: "changed", names: JSON.parse(data).changed }));
  function onRecord({ data }: MessageEvent): void {
    tell({ type: "changed", line: withMachineIds<StoredLine>(JSON.parse(data)) });
  }
  source.addEventListener("record", onRecord);
  source.addEventListener("far_record", onRecord);
  return new Promise<void>((resolve) => {
    signal.addEventListener("abort", () => resolve());
    source.addEventListener("error", ({ code }) => {
      tell({ type: "lost" });
      if (code) resolve();
    });
  }).finally(() => source.close());
}

/** Follows the Inbox until the returned function is called. With `takeOver`, this tab reads from now on, whichever did. */
export function followEvents(key: string, handlers: Handlers, takeOver = false): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  const channel = new BroadcastChannel(NAME);

  function hear(news: News): void {
    online.value = news.type !== "lost";
    if (news.type === "connected") handlers.connected();
    if (news.type === "changed") handlers.changed(news.line, news.names);
  }
  function tell(news: News): void {
    channel.postMessage(news);
    hear(news);
  }

  channel.onmessage = ({ data }) => hear(data);
  async function lead(options: LockOptions): Promise<void> {
    const robbed = new AbortController();
    const either = AbortSignal.any([signal, robbed.signal]);
    try {
      await navigator.locks.request(NAME, options, async () => {
        while (!either.aborted) {
          await read(key, either, tell);
          await new Promise((resolve) => setTimeout(resolve, REOPEN_PAUSE));
        }
      });
    } catch (error) {
      robbed.abort();
      if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
      if (!signal.aborted) await lead({ signal });
    }
  }
  lead(takeOver ? { steal: true } : { signal }).catch(reportError).finally(() => channel.close());
  return () => stop.abort();
}
