/**
 * One event stream for all tabs, since a browser allows six connections to an origin. The tab that
 * holds a Web Lock reads it and tells the others; when that tab closes, the next takes over.
 */
import { EventSource } from "eventsource";
import { throttle } from "../../core/throttle.ts";
import { API, bearer, online, signOut } from "./api.ts";

const NAME = "inbox.events";
/** A burst of events causes one read in this many milliseconds. */
const BURST = 60;
const REOPEN_PAUSE = 1_000;

type News = { type: "connected" | "lost" } | { type: "changed"; threadId: string | null };

interface Handlers {
  connected(): void;
  changed(threadId: string | null): void;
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
  source.addEventListener("state", () => tell({ type: "changed", threadId: null }));
  source.addEventListener("record", ({ data }) => {
    const { kind, thread_id } = JSON.parse(data);
    tell({ type: "changed", threadId: thread_id });
    if (kind === "message") handlers.messageArrived(thread_id);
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
  const changed = throttle<string | null>(BURST, (ids) => new Set(ids).forEach((id) => handlers.changed(id)));

  function hear(news: News): void {
    online.value = news.type !== "lost";
    if (news.type === "connected") handlers.connected();
    if (news.type === "changed") changed(news.threadId);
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
