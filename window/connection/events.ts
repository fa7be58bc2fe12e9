/**
 * One event stream for all tabs, since a browser allows six connections to an origin. The tab that
 * holds a Web Lock reads it and tells the others; when that tab closes, the next takes over.
 */
import { EventSource } from "eventsource";
import type { Kind } from "../../core/thread/records.ts";
import { API, bearer, online, signOut } from "./api.ts";

const NAME = "inbox.events";
const REOPEN_PAUSE = 1_000;

/** A line that was stored. One that deletes names no thread. */
export interface StoredLine {
  seq: number;
  kind: Kind;
  thread_id: string | null;
}

type News = { type: "connected" | "lost" } | { type: "changed"; line?: StoredLine };

interface Handlers {
  connected(): void;
  /** Without a line, something changed that is not stored. */
  changed(line?: StoredLine): void;
  /** Called in one tab only. */
  messageArrived(threadId: string): void;
}

/** Resolves when the stream has closed for good; it outlasts a lost connection by itself. */
function read(
  key: string,
  signal: AbortSignal,
  tell: (news: News) => void,
  handlers: Handlers,
): Promise<void> {
  const source = new EventSource(`${API}/events`, {
    fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...bearer(key) } }),
  });
  source.addEventListener("hello", () => tell({ type: "connected" }));
  source.addEventListener("state", () => tell({ type: "changed" }));
  source.addEventListener("record", ({ data }) => {
    const line: StoredLine = JSON.parse(data);
    tell({ type: "changed", line });
    if (line.kind === "message" && line.thread_id) handlers.messageArrived(line.thread_id);
  });
  return new Promise<void>((resolve) => {
    signal.addEventListener("abort", () => resolve());
    source.addEventListener("error", ({ code }) => {
      if (code === 401) signOut(key);
      else tell({ type: "lost" });
      if (code) resolve();
    });
  }).finally(() => source.close());
}

/** Follows the Inbox until the returned function is called. */
export function followEvents(key: string, handlers: Handlers): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  const channel = new BroadcastChannel(NAME);

  function hear(news: News): void {
    online.value = news.type !== "lost";
    if (news.type === "connected") handlers.connected();
    if (news.type === "changed") handlers.changed(news.line);
  }
  function tell(news: News): void {
    channel.postMessage(news);
    hear(news);
  }

  channel.onmessage = ({ data }) => hear(data);
  navigator.locks.request(NAME, { signal }, async () => {
    while (!signal.aborted) {
      await read(key, signal, tell, handlers);
      await new Promise((resolve) => setTimeout(resolve, REOPEN_PAUSE));
    }
  }).catch((error) => signal.aborted || reportError(error)).finally(() => channel.close());
  return () => stop.abort();
}
