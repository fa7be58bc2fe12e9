/** The person's routes for the Inbox itself. */
import { Hono } from "hono";
import * as z from "zod";
import { readSettings, writeSettings } from "../../store/settings.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const settings = z.object({ desktop_notifications: z.boolean() });

export function settingRoutes(instance: Instance): Hono {
  const { store } = instance;
  return new Hono()
    .get("/settings", (c) => c.json(readSettings(store.dir)))
    .post("/settings", async (c) => {
      const chosen = await readBody(instance, c, settings);
      store.writing(() => writeSettings(store.dir, chosen));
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
      store.watch.changed();
      return c.json({ ok: true });
    });
}
