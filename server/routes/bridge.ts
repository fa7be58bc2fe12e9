/** What a shim tells the Inbox about its session. */
import { Hono } from "hono";
import * as z from "zod";
import { Watch } from "../../core/watch.ts";
import { name } from "../../core/requests.ts";
import { setDelivery } from "../../inbox/delivery/steps.ts";
import { isStillDue, nextWake } from "../../inbox/delivery/wakes.ts";
import { readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const sessionOnly = z.object({ session: name });
const attempt = sessionOnly.extend({ reply_id: name, attempt: z.int() });
const attend = sessionOnly.extend({ wakes: z.boolean() });
const confirm = sessionOnly.extend({
  reply_id: name,
  state: z.enum(["pending", "delivered", "queued", "unconfirmed"]),
});

export function bridgeRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .post("/attend", async (c) => {
      const { session, wakes } = await readBody(instance, c, attend);
      using _connection = inbox.presence.connect(session, wakes);
      // The request stays open until the caller goes.
      await new Watch().until(() => false, { signal: c.req.raw.signal });
      return c.json({ ok: true });
    })
    .post("/leave", async (c) => {
      inbox.presence.left((await readBody(instance, c, sessionOnly)).session);
      return c.json({ ok: true });
    })
    .post("/poll", async (c) => {
      const { session } = await readBody(instance, c, sessionOnly);
      // The shim may just have let go of a claim that kept a reply from a wait.
      inbox.watch.changed([session]);
      const due = await inbox.watch.until(() => nextWake(inbox, session), {
        signal: c.req.raw.signal,
        topics: [session],
      });
      return c.json(due ?? null);
    })
    .post("/due", async (c) => c.json({ due: isStillDue(inbox, await readBody(instance, c, attempt)) }))
    .post("/confirm", async (c) => {
      const { session, reply_id, state } = await readBody(instance, c, confirm);
      setDelivery(inbox, reply_id, session, state);
      return c.json({ ok: true });
    });
}
