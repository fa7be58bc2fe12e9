/** Checks what an adapter tells its shim. Only a shim that has an adapter loads this, since its library costs time and memory. */
import * as z from "zod/mini";
import { messageOf } from "../../core/errors.ts";
import type { Schema } from "../../core/input.ts";
import { LIMITS } from "../../core/limits.ts";
import { checked, type Schemas } from "../../core/rpc/checked.ts";
import { type Incoming, serving } from "../../core/rpc/peer.ts";
import { PROMPT_KINDS } from "../../core/sessions/report.ts";
import { type AdapterNews, SESSION_EVENTS } from "../delivery/protocol.ts";
import type { SessionFeed } from "./feed.ts";

/** Adapters pass on their hosts' values, and many a host has `null` for what it leaves out. */
function optional<T>(schema: Schema<T>): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(z.pipe(z.nullable(schema), z.transform((given) => given ?? undefined)));
}

const text = z.string();
const session = text.check(z.minLength(1), z.maxLength(LIMITS.name));

const question = z.object({
  prompt: text,
  choices: z.array(z.object({ label: text, description: optional(text) })),
  multi: optional(z.boolean()),
});

/** Texts have no limits here, because the shim shortens them to what the server takes. */
const PARAMS: Schemas<AdapterNews> = {
  "session/event": z.object({ session, event: z.enum(SESSION_EVENTS) }),
  "session/about": z.object({
    session,
    cwd: optional(text.check(z.maxLength(LIMITS.path))),
    title: optional(text),
    lastWords: optional(text),
    steers: optional(z.boolean()),
    tmux: optional(z.object({ server: text, pane: text })),
    lacks: optional(text),
  }),
  "dialog/open": z.object({
    session,
    key: text,
    kind: z.enum(PROMPT_KINDS),
    title: optional(text),
    detail: optional(text),
    notes: optional(z.array(text)),
    questions: optional(z.array(question)),
    onlyShown: optional(text),
  }),
  "dialog/close": z.object({ key: text }),
};

/** Passes each notification to the feed. One that is wrong is logged, and changes nothing. */
export function adapterNews(feed: SessionFeed): (message: Incoming) => Promise<void> {
  const handlers = checked<AdapterNews>(PARAMS, {
    "session/event": ({ session, event }) => feed.hear(session, event),
    "session/about": ({ session, ...about }) => feed.about(session, about),
    "dialog/open": (dialog) => feed.open(dialog),
    "dialog/close": ({ key }) => feed.close(key),
  });
  return serving(
    handlers,
    (error, method) => feed.log(`passed over an adapter's ${method}: ${messageOf(error)}`),
  );
}
