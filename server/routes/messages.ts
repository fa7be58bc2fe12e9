/** The person's routes for picks, Send and resolve. */
import { Hono } from "hono";
import * as z from "zod";
import { invalid } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { name, uploads } from "../../mcp/tool.ts";
import { resend } from "../../inbox/delivery/deliveries.ts";
import { resolveThread } from "../../inbox/threads/save_draft.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { replyView, threadView } from "../../inbox/threads/views.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const answer = z.object({
  selected: z.array(z.string()).max(LIMITS.choices).optional(),
  other: z.string().optional(),
  text: z.string().optional(),
  note: z.string().optional(),
  skipped: z.boolean().optional(),
});
const entry = z.object({ key: name, revision: z.int() });
const picks = z.object({
  questions: z.array(entry.extend({ answer: answer.nullable() })).min(1).max(LIMITS.questions),
});
const reply = z.object({
  idempotency_key: name.min(1),
  words: z.string().optional(),
  questions: z.array(entry.extend({ answer: answer.optional(), message_id: name.optional() })).optional(),
  attachments: uploads,
  draft_revision: z.int().optional(),
});
const resolve = z.object({ resolved: z.boolean().default(true) });

export function messageRoutes(instance: Instance): Hono {
  const { store } = instance;
  return new Hono()
    .post("/messages/:id/picks", async (c) => {
      const { questions } = await readBody(instance, c, picks);
      const id = c.req.param("id");
      return c.json({ message_id: id, questions: savePicks(store, id, questions) });
    })
    .post(
      "/messages/:id/reply",
      async (c) => c.json(sendReply(store, c.req.param("id"), await readBody(instance, c, reply))),
    )
    .post("/messages/:id/resend", async (c) => {
      await readBody(instance, c, nothing);
      const reply = store.catalog.post(c.req.param("id"));
      if (reply.kind !== "reply") throw invalid("id", `${reply.id} is an agent's message, not a reply.`);
      resend(store, reply);
      return c.json({ reply: replyView(store, reply) });
    })
    .post("/messages/:id/resolve", async (c) => {
      const { resolved } = await readBody(instance, c, resolve);
      const { thread } = store.catalog.post(c.req.param("id"));
      resolveThread(store, thread, resolved ? "person" : null);
      return c.json({ thread: threadView(store, thread) });
    });
}
