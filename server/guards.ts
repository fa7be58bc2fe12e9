/** Who may call what. A reply instructs a program that has a shell, so reaching the port is not enough. */
import { timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { InboxError } from "../core/errors.ts";
import { readKey } from "../store/secrets.ts";
import type { Instance } from "./instance.ts";

const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d{1,5}))?$/i;

function guard(check: (c: Context) => void): MiddlewareHandler {
  return (c, next) => {
    check(c);
    return next();
  };
}

export function isSecret(given: string | undefined, secret: string | undefined): boolean {
  const [a, b] = [new TextEncoder().encode(given), new TextEncoder().encode(secret)];
  return b.length > 0 && a.length === b.length && timingSafeEqual(a, b);
}

function bears(c: Context, secret: string | undefined): boolean {
  return isSecret(/^bearer (.+)$/i.exec(c.req.header("authorization") ?? "")?.[1], secret);
}

/** Stops DNS rebinding. The port is not compared, so that an SSH forward works. */
export const loopbackHost: MiddlewareHandler = guard((c) => {
  if (LOOPBACK_HOST.test(c.req.header("host") ?? "")) return;
  throw new InboxError("forbidden_host", "Open the Inbox as 127.0.0.1 or localhost.");
});

/** A browser always sends an Origin with a POST, and no agent does. */
export function agentOnly({ registry }: Instance): MiddlewareHandler {
  return guard((c) => {
    if (c.req.header("origin") !== undefined) {
      throw new InboxError("origin_not_allowed", "A web page cannot call the agents' routes.");
    }
    if (!bears(c, registry.token)) {
      throw new InboxError("unauthorized", 'Pass the token from inbox.json as "Authorization: Bearer".');
    }
  });
}

/** A forwarded port leads to another machine's Inbox, which is not the caller's to stop. */
export function thisPortOnly({ registry }: Instance): MiddlewareHandler {
  return guard((c) => {
    if (Number(LOOPBACK_HOST.exec(c.req.header("host") ?? "")?.[1]) === registry.port) return;
    throw new InboxError("forbidden_host", `Control routes answer only as port ${registry.port}.`);
  });
}

export const sameOriginWrites: MiddlewareHandler = guard((c) => {
  const origin = c.req.header("origin");
  if (c.req.method === "GET" || origin === undefined || origin === `http://${c.req.header("host")}`) return;
  throw new InboxError("cross_origin", "Only the Inbox's own window can write.");
});

/** The key is read each time, so `inbox url --reset` takes effect at once. */
export function isPerson({ inbox }: Instance, c: Context): boolean {
  return bears(c, readKey(inbox.dir));
}

export function personOnly(instance: Instance): MiddlewareHandler {
  return guard((c) => {
    if (!isPerson(instance, c)) {
      throw new InboxError("unauthorized", 'Not signed in. Run "inbox url" and open the link.');
    }
  });
}
