/** Who may call what. A reply instructs a program that has a shell, so reaching the port is not enough. */
import { timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { InboxError } from "../core/errors.ts";
import { PIPE_HEADER } from "../core/machines/frames.ts";
import { holderName } from "./access/holder_name.ts";
import type { Door } from "./access/keyring.ts";
import type { Caller, Instance } from "./instance.ts";

declare module "hono" {
  interface ContextVariableMap {
    caller: Caller;
  }
}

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

function bearerOf(c: Context): string | undefined {
  return /^bearer (.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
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
    if (!isSecret(bearerOf(c), registry.token)) {
      throw new InboxError("unauthorized", 'Pass the token from inbox.json as "Authorization: Bearer".');
    }
  });
}

/** A forwarded port leads to another machine's Inbox, which is not the caller's to stop. */
export function checkThisPort({ registry }: Instance, c: Context): void {
  if (Number(LOOPBACK_HOST.exec(c.req.header("host") ?? "")?.[1]) === registry.port) return;
  throw new InboxError("forbidden_host", `Control routes answer only as port ${registry.port}.`);
}

export function checkOrigin(c: Context, own: string): void {
  if (c.req.method === "GET" || (c.req.header("origin") ?? own) === own) return;
  throw new InboxError("cross_origin", "Only the Inbox's own window can write.");
}

export const sameOriginWrites: MiddlewareHandler = guard((c) =>
  checkOrigin(c, `http://${c.req.header("host")}`)
);

export function personOnly({ access }: Instance, door: Door): MiddlewareHandler {
  return guard((c) => {
    const [{ keyring }, given] = [access, bearerOf(c)];
    const key = keyring.find(door, given);
    if (!key) throw keyring.whyNot(door, given);
    // A proxy may rewrite the Host, so the origin is compared with the one that the device was paired for.
    if (door === "devices") checkOrigin(c, key.holder?.origin ?? "");
    keyring.noteUse(key, () => holderName(c.req.header("user-agent")));
    const kind = door === "devices" ? "device" : c.req.header(PIPE_HEADER) ? "pipe" : "person";
    c.set("caller", { kind, key, isAllowed: () => keyring.find(door, given) !== undefined });
  });
}

export function noSuchRoute(): never {
  throw new InboxError("not_found", "There is no such route.");
}

export const notThroughPipe: MiddlewareHandler = guard((c) => c.req.header(PIPE_HEADER) && noSuchRoute());

/** Whether the caller sees other machines. An Inbox that has joined this one does not see those that this one has joined. */
export function seesMachines(c: Context): boolean {
  return c.var.caller.kind !== "pipe";
}

/** Whether a list is to cover all machines. */
export function coversMachines({ query, http }: { query: { machines?: boolean }; http: Context }): boolean {
  return query.machines === true && seesMachines(http);
}
