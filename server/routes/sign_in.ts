/** The one route that a browser or a device may call before it has a key. */
import { Hono } from "hono";
import * as z from "zod";
import { name } from "../../core/requests.ts";
import { oneLine } from "../../core/text.ts";
import { holderName } from "../access/holder_name.ts";
import type { Door } from "../access/keyring.ts";
import { limitBody, readBody } from "../body.ts";
import { checkOrigin } from "../guards.ts";
import type { Instance } from "../instance.ts";

const signInRequest = z.object({ code: name, name: name.optional(), key: name.optional() });

export function signInRoutes(instance: Instance, door: Door): Hono {
  return new Hono().post("/sign-in", limitBody, async (c) => {
    const { name = "", ...given } = await readBody(instance, c, signInRequest);
    const key = instance.access.codes.redeem(door, {
      ...given,
      name: oneLine(name, 60) || holderName(c.req.header("user-agent")),
      checkOrigin: (origin) => checkOrigin(c, origin),
    });
    return c.json({ key });
  });
}
