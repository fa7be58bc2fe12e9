/** Checks what an adapter tells its shim. Only a shim that has an adapter loads this, since its library costs time and memory. */
import { messageOf } from "../../core/errors.ts";
import { checked } from "../../core/rpc/checked.ts";
import { type Incoming, serving } from "../../core/rpc/peer.ts";
import type { SessionFeed } from "./feed.ts";
import { ADAPTER_NEWS, type AdapterNews } from "./protocol.ts";

/** Passes each notification to the feed. One that is wrong is logged, and changes nothing. */
export function adapterNews(feed: SessionFeed): (message: Incoming) => Promise<void> {
  const handlers = checked<AdapterNews>(ADAPTER_NEWS, {
    "session/event": ({ session, event }) => feed.hear(session, event),
    "session/about": ({ session, ...about }) => feed.about(session, about),
    "session/usage": ({ session, ...usage }) => feed.usage(session, usage),
    "turn/start": ({ session, ...start }) => feed.startTurn(session, start),
    "turn/end": ({ session, ...end }) => feed.endTurn(session, end),
    "turn/step": ({ session, ...step }) => feed.step(session, step),
    "dialog/open": (dialog) => feed.open(dialog),
    "dialog/close": ({ key }) => feed.close(key),
  });
  return serving(
    handlers,
    (error, method) => feed.log(`passed over an adapter's ${method}: ${messageOf(error)}`),
  );
}
