/** What a shim from before there were connections calls. It may run on long after an upgrade. */
import { Hono } from "hono";
import * as z from "zod";
import { STEP_TO } from "../../core/delivery/machine.ts";
import { attempt, name } from "../../core/requests.ts";
import { Watch } from "../../core/watch.ts";
import { findDeliveries } from "../../inbox/delivery/delivery.ts";
import { record } from "../../inbox/delivery/steps.ts";
import { dueDeliveries, wakeOf } from "../../inbox/delivery/wakes.ts";
import { GRACE } from "../../inbox/sessions/presence.ts";
import { readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const sessionOnly = z.object({ session: name });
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
      inbox.presence.join(session, c, { wakes });
      // The request stays open until the caller goes.
      await new Watch().until(() => false, { signal: c.req.raw.signal });
      inbox.presence.part(session, c, GRACE.drop);
      return c.json({ ok: true });
    })
    .post("/leave", async (c) => {
      inbox.presence.linger((await readBody(instance, c, sessionOnly)).session, 0);
      return c.json({ ok: true });
    })
    .post("/poll", async (c) => {
      const { session } = await readBody(instance, c, sessionOnly);
      // The shim may just have let go of a claim that kept a reply from a wait.
      inbox.watch.changed([session]);
      const { signal } = c.req.raw;
      const due = await inbox.watch.until(() => dueDeliveries(inbox, session)[0], {
        signal,
        topics: [session],
      });
      return c.json(due ? wakeOf(inbox, due) : null);
    })
    .post("/due", async (c) => {
      const asked = await readBody(instance, c, attempt);
      const due = dueDeliveries(inbox, asked.session);
      return c.json({
        due: due.some((each) => each.reply_id === asked.reply_id && each.attempt === asked.attempt),
      });
    })
    .post("/confirm", async (c) => {
      const { session, reply_id, state } = await readBody(instance, c, confirm);
      // Such a shim says `pending` only to take back a confirmation.
      const step = state === "pending" ? "retract" : STEP_TO[state];
      for (const delivery of findDeliveries(inbox, session, reply_id)) record(inbox, delivery, step);
      return c.json({ ok: true });
    });
}
