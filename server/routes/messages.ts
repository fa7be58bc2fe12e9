/** The person's routes for picks, Send and resolve. */
import { Hono } from "hono";
import { invalid } from "../../core/errors.ts";
import { picksRequest, resolveRequest, sendRequest } from "../../core/requests.ts";
import { resend } from "../../inbox/delivery/deliveries.ts";
import { resolveThread } from "../../inbox/threads/save_draft.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { replyView, threadView } from "../../inbox/threads/views.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

export function messageRoutes(instance: Instance): Hono {
  const { store } = instance;
  return new Hono()
    .post("/messages/:id/picks", async (c) => {
      const { questions } = await readBody(instance, c, picksRequest);
      const id = c.req.param("id");
      return c.json({ message_id: id, questions: savePicks(store, id, questions) });
    })
    .post(
      "/messages/:id/reply",
      async (c) => c.json(sendReply(store, c.req.param("id"), await readBody(instance, c, sendRequest))),
    )
    .post("/messages/:id/resend", async (c) => {
      await readBody(instance, c, nothing);
      const reply = store.catalog.post(c.req.param("id"));
      if (reply.kind !== "reply") throw invalid("id", `${reply.id} is an agent's message, not a reply.`);
      resend(store, reply);
      return c.json({ reply: replyView(store, reply) });
    })
    .post("/messages/:id/resolve", async (c) => {
      const { resolved } = await readBody(instance, c, resolveRequest);
      const { thread } = store.catalog.post(c.req.param("id"));
      resolveThread(store, thread, resolved ? "person" : null);
      return c.json({ thread: threadView(store, thread) });
    });
}
