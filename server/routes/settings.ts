/** The person's routes for the Inbox itself. */
import { Hono } from "hono";
import { settingsRequest } from "../../core/requests.ts";
import { readSettings, writeSettings } from "../../store/settings.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";
import { windowAddress } from "../notices/push.ts";

export function settingRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .get("/settings", (c) => c.json(readSettings(inbox.dir)))
    .post("/settings", async (c) => {
      const changes = await readBody(instance, c, settingsRequest);
      const chosen = { ...readSettings(inbox.dir), ...changes };
      inbox.writer.write(() => writeSettings(inbox.dir, chosen));
      return c.json(chosen);
    })
    .post("/restart", async (c) => {
      await readBody(instance, c, nothing);
      instance.tell({ type: "restart" });
      return c.json({ ok: true });
    })
    .post("/notice/dismiss", async (c) => {
      await readBody(instance, c, nothing);
      instance.notice = null;
      inbox.watch.changed();
      return c.json({ ok: true });
    });
}

/** It only tells. No route sets or shows the command. */
export function notifyRoutes(instance: Instance): Hono {
  return new Hono().get("/notify", (c) => c.json({ ...instance.push, url: windowAddress(instance) }));
}
