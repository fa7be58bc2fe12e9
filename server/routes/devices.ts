/** Pairing and revoking, for the person; and the one route that a device may call before it has a key. */
import { Hono } from "hono";
import * as z from "zod";
import { invalid } from "../../core/errors.ts";
import { name } from "../../core/requests.ts";
import { oneLine } from "../../core/text.ts";
import { limitBody, nothing, readBody } from "../body.ts";
import { checkOrigin } from "../guards.ts";
import type { Instance } from "../instance.ts";

const pairRequest = z.object({ url: name, port: z.int().min(1).max(65535).optional() });
const signInRequest = z.object({ code: name, name: name.optional() });

/** The first that a browser's User-Agent holds names its device. */
const KINDS = ["iPhone", "iPad", "Android", "Macintosh", "Windows", "Linux"];

function originIn(given: string): string {
  const url = URL.parse(given.trim());
  if (url?.protocol === "https:" && url.href === `${url.origin}/`) return url.origin;
  throw invalid(
    "url",
    `Give the address of your TLS proxy, with https:// and no path, not "${oneLine(given, 80)}".`,
  );
}

export function deviceRoutes(instance: Instance): Hono {
  return new Hono()
    .get("/devices", (c) => c.json(instance.devices.list))
    .post("/devices/pair", async (c) => {
      const { url, port } = await readBody(instance, c, pairRequest);
      return c.json(instance.devices.pair(originIn(url), port));
    })
    .on("POST", ["/devices/revoke", "/devices/:id/revoke"], async (c) => {
      await readBody(instance, c, nothing);
      instance.devices.revoke(c.req.param("id"));
      return c.json(instance.devices.list);
    });
}

export function deviceSignIn(instance: Instance): Hono {
  return new Hono().post("/sign-in", limitBody, async (c) => {
    const { code, name } = await readBody(instance, c, signInRequest);
    checkOrigin(c, instance.devices.originOf(code));
    const kind = KINDS.find((each) => c.req.header("user-agent")?.includes(each));
    return c.json({ key: instance.devices.redeem(code, oneLine(name ?? "", 60) || kind || "Device") });
  });
}
