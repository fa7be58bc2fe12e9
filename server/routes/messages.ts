/** The person's routes for picks, Send and resolve. */
import { Hono } from "hono";
import { picksRequest, resendRequest, resolveRequest, sendRequest } from "../../core/requests.ts";
import { resendReply } from "../../inbox/delivery/resend.ts";
import { findReply } from "../../inbox/threads/find.ts";
import { resolveThread } from "../../inbox/threads/resolve.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { replyView } from "../../inbox/threads/views.ts";
import { readBody } from "../body.ts";
import type { Instance } from "../instance.ts";
import { askedView } from "../thread_query.ts";

export function messageRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .post("/messages/:id/picks", async (c) => {
      const { questions } = await readBody(instance, c, picksRequest);
      const id = c.req.param("id");
      return c.json({
        message_id: id,
        questions: savePicks(inbox, id, questions),
        cursor: inbox.index.cursor(),
      });
    })
    .post(
      "/messages/:id/reply",
      async (c) => c.json(sendReply(inbox, c.req.param("id"), await readBody(instance, c, sendRequest))),
    )
    .post("/messages/:id/resend", async (c) => {
      const request = await readBody(instance, c, resendRequest);
      const id = c.req.param("id");
      resendReply(inbox, findReply(inbox, id), request);
      return c.json({ reply: replyView(inbox, findReply(inbox, id)) });
    })
    .post("/messages/:id/resolve", async (c) => {
      const { resolved, known_seq } = await readBody(instance, c, resolveRequest);
      const view = askedView(inbox, c);
      return c.json({
        thread: view(resolveThread(inbox, c.req.param("id"), resolved ? "person" : null, known_seq)),
      });
    });
}
