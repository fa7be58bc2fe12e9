/** Opens a shim's connection. Each side proves that it knows the token, and neither sends it. */
import { Hono } from "hono";
import { channelOf } from "../../core/connection.ts";
import { invalid } from "../../core/errors.ts";
import { proofOf } from "../../store/secrets.ts";
import { serveConnection } from "../connection.ts";
import { provedAgentOnly } from "../guards.ts";
import { type Instance, serviceOf } from "../instance.ts";

export function connectionRoutes(instance: Instance): Hono {
  return new Hono().get("/connection", provedAgentOnly(instance), async (c) => {
    if (c.req.header("upgrade")?.toLowerCase() !== "websocket") {
      throw invalid("upgrade", "This route is a WebSocket.");
    }
    const proof = await proofOf(instance.registry.token, instance.inbox.dir, c.req.query("nonce") ?? "");
    // A shim that is paused answers no ping, and is still there. On loopback a dead one always closes.
    const { socket, response } = Deno.upgradeWebSocket(c.req.raw, { idleTimeout: 0 });
    socket.onopen = () => socket.send(proof);
    serveConnection(serviceOf(instance), channelOf(socket));
    return response;
  });
}
