/** Letting browsers and devices in, and revoking them. Only this machine's own window and terminal may. */
import { type Handler, Hono } from "hono";
import * as z from "zod";
import { invalid } from "../../core/errors.ts";
import { name } from "../../core/requests.ts";
import { oneLine } from "../../core/text.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const pairRequest = z.object({ url: name, port: z.int().min(1).max(65535).optional() });

function originIn(given: string): string {
  const url = URL.parse(given.trim());
  if (url?.protocol === "https:" && url.href === `${url.origin}/`) return url.origin;
  throw invalid(
    "url",
    `Give the address of your TLS proxy, with https:// and no path, not "${oneLine(given, 80)}".`,
  );
}

export function accessRoutes(instance: Instance): Hono {
  const { access } = instance;
  const revoking = (revoke: (id: string) => void): Handler => async (c) => {
    await readBody(instance, c, nothing);
    revoke(c.req.param("id") ?? "");
    return c.json(access.list(c.var.caller.key));
  };
  return new Hono()
    // Other users can read a command line, so a browser is launched with a code in place of a key.
    .post("/sign-in-codes", async (c) => {
      await readBody(instance, c, nothing);
      return c.json({ code: access.codes.issue("main", c.var.caller.key).code });
    })
    .get("/devices", (c) => c.json(access.list(c.var.caller.key)))
    .post("/devices/pair", async (c) => {
      const { url, port } = await readBody(instance, c, pairRequest);
      return c.json(access.pair(c.var.caller.key, originIn(url), port));
    })
    .post("/devices/revoke", revoking(() => access.revokeDevices()))
    .post("/devices/:id/revoke", revoking((id) => access.revokeOne(id)))
    .post("/keys/revoke", revoking(() => access.revokeAll()));
}
