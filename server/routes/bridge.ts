/** What a shim or a link tells the Inbox about its session. */
import { Hono } from "hono";
import { z } from "zod";
import { Watch } from "../../core/watch.ts";
import { name } from "../../mcp/tool.ts";
import { setDelivery } from "../../store/deliveries.ts";
import { readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const session = z.object({ session: name });
const attend = session.extend({ wakes: z.boolean() });
const confirm = session.extend({
  reply_id: name,
  state: z.enum(["pending", "delivered", "queued", "unconfirmed"]),
});

export function bridgeRoutes(instance: Instance): Hono {
  const { store } = instance;
  return new Hono()
    .post("/attend", async (c) => {
      const { session, wakes } = await readBody(instance, c, attend);
      using _connection = store.presence.connect(session, wakes);
      // The request stays open until the caller goes.
      await new Watch().until(() => false, { signal: c.req.raw.signal });
      return c.json({ ok: true });
    })
    .post("/leave", async (c) => {
      store.presence.left((await readBody(instance, c, session)).session);
      return c.json({ ok: true });
    })
    .post("/confirm", async (c) => {
      const { session, reply_id, state } = await readBody(instance, c, confirm);
      setDelivery(store, reply_id, session, state);
      return c.json({ ok: true });
    });
}
