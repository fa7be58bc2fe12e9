/** Other users can read a command line, so a browser is launched with a code in place of the key. */
import { Hono } from "hono";
import * as z from "zod";
import { InboxError } from "../../core/errors.ts";
import { name } from "../../core/requests.ts";
import { newSecret, readKey } from "../../store/secrets.ts";
import { limitBody, nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const CODE_LIFETIME = 60_000;

const redemption = z.object({ code: name });

export function signInRoutes(instance: Instance): { issue: Hono; redeem: Hono } {
  const codes = new Set<string>();
  return {
    issue: new Hono().post("/sign-in-codes", async (c) => {
      await readBody(instance, c, nothing);
      const code = newSecret();
      codes.add(code);
      setTimeout(() => codes.delete(code), CODE_LIFETIME);
      return c.json({ code });
    }),
    redeem: new Hono().post("/sign-in", limitBody, async (c) => {
      const { code } = await readBody(instance, c, redemption);
      if (codes.delete(code)) return c.json({ key: readKey(instance.inbox.dir) });
      throw new InboxError("unauthorized", 'That link was used or has expired. Run "inbox url" for another.');
    }),
  };
}
