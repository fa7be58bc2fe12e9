/**
 * Takes shims' connections, on a port of their own. They are plain TCP because Deno's WebSocket client cannot turn
 * Nagle's algorithm off, which held every message over 1 KB back for 40 ms.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { GREETING } from "../core/connection.ts";
import { messageOf } from "../core/errors.ts";
import type { Service } from "../mcp/call_tool.ts";
import { proofOf, shimProofOf } from "../store/secrets.ts";
import { lineChannel, readGreeting } from "../system/line_channel.ts";
import { serveConnection } from "./connection.ts";
import { isSecret } from "./guards.ts";

/** In milliseconds. */
const ACCEPT_AGAIN = 1_000;

/** Each side proves that it knows the token, and neither sends it. Until then no more than the greeting is read. */
async function greet(service: Service, token: string, connection: Deno.TcpConn): Promise<void> {
  const [nonce = "", proof] = (await readGreeting(connection, GREETING.fromShim, GREETING.timeout)).trim()
    .split(" ");
  if (!isSecret(proof, await shimProofOf(token, nonce))) return connection.close();
  const ownProof = await proofOf(token, service.inbox.dir, nonce);
  const channel = lineChannel(connection);
  channel.send(ownProof);
  serveConnection(service, channel);
}

export async function acceptConnections(
  listener: Deno.TcpListener,
  service: Service,
  token: string,
): Promise<never> {
  while (true) {
    try {
      greet(service, token, await listener.accept()).catch(service.explain);
    } catch (error) {
      // Such as for want of file descriptors. The shim tries again.
      service.inbox.log(`failed to take a connection: ${messageOf(error)}`);
      await sleep(ACCEPT_AGAIN);
    }
  }
}
