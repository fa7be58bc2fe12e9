/** Health, the tools' endpoint and stop. */
import { Hono } from "hono";
import * as z from "zod";
import { InboxError } from "../../core/errors.ts";
import type { Health } from "../../core/wire.ts";
import { mcpHandler } from "../../mcp/serve.ts";
import { proofOf } from "../../store/secrets.ts";
import { readBody } from "../body.ts";
import { type Instance, serviceOf } from "../instance.ts";

export function healthRoutes(instance: Instance): Hono {
  const { version, serverSession, pid, token } = instance.registry;
  return new Hono().get("/health", async (c) => {
    const nonce = c.req.query("nonce");
    const proof = nonce && await proofOf(token, instance.inbox.dir, nonce);
    return c.json(
      {
        ok: true,
        app: "inbox",
        version,
        serverSession,
        pid,
        update: instance.update,
        proof,
      } satisfies Health,
    );
  });
}

export function mcpRoutes(instance: Instance): Hono {
  const serveMcp = mcpHandler(serviceOf(instance), instance.registry.version);
  return new Hono()
    .post("/", (c) => serveMcp(c.req.raw))
    .all("/", (c) => {
      c.header("allow", "POST");
      throw new InboxError("method_not_allowed", "/mcp is stateless. Use POST.");
    });
}

const stop = z.object({ restart: z.boolean().optional() });

export function controlRoutes(instance: Instance): Hono {
  return new Hono().post("/stop", async (c) => {
    const { restart } = await readBody(instance, c, stop);
    // The answer gets a moment to leave. Writes are synchronous, so no moment is a bad one to exit.
    setTimeout(() => instance.tell({ type: "exit", why: restart ? "restart" : "stop" }), 10);
    return c.json({ ok: true });
  });
}
