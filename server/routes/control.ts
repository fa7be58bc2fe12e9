/** Health, the tools' endpoint and stop. */
import { Hono } from "hono";
import * as z from "zod";
import { InboxError } from "../../core/errors.ts";
import type { Health } from "../../core/wire.ts";
import type { McpHandler } from "../../mcp/serve.ts";
import { challengeOf, proofOf } from "../../store/secrets.ts";
import { readBody } from "../body.ts";
import { type Instance, serviceOf } from "../instance.ts";

export function healthRoutes(instance: Instance): Hono {
  const { version, serverSession, pid, token } = instance.registry;
  return new Hono().get("/health", async (c) => {
    const nonce = c.req.query("nonce");
    const challenge = nonce && challengeOf(instance.inbox.dir, nonce);
    return c.json(
      {
        ok: true,
        app: "inbox",
        version,
        serverSession,
        pid,
        update: instance.update,
        proof: challenge && await proofOf(token, challenge),
        signature: challenge && await instance.identity.sign(challenge),
      } satisfies Health,
    );
  });
}

export function mcpRoutes(instance: Instance): Hono {
  // Shims do not call this, so the MCP SDK is loaded at the first call, and not at every start.
  const load = async (): Promise<McpHandler> =>
    (await import("../../mcp/serve.ts")).mcpHandler(serviceOf(instance), instance.registry.version);
  let handler: Promise<McpHandler> | undefined;
  return new Hono()
    .post("/", async (c) => (await (handler ??= load()))(c.req.raw))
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
