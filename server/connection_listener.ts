/**
 * Takes shims' connections, on a port of their own. They are plain TCP because Deno's WebSocket client cannot turn
 * Nagle's algorithm off, which held every message over 1 KB back for 40 ms.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { turnAway } from "../inbox/sessions/outdated.ts";
import { challengeOf, shimProofOf } from "../store/secrets.ts";
import { GREETING, lineChannel, readGreeting } from "../system/line_channel.ts";
import { serveConnection } from "./connection.ts";
import { isSecret } from "./guards.ts";
import { explain, type Instance, serviceOf } from "./instance.ts";

/** In milliseconds. */
const ACCEPT_AGAIN = 1_000;

/** The shim proves that it knows the token, without sending it. Until then no more than its greeting is read. */
async function greet(instance: Instance, connection: Deno.TcpConn): Promise<void> {
  const { registry: { token }, inbox, identity } = instance;
  const greeting = await readGreeting(connection, GREETING.fromShim);
  const [nonce = "", mark, proof] = greeting.trim().split(/([ !])/);
  if (!isSecret(proof, await shimProofOf(token, nonce))) return connection.close();
  if (mark === GREETING.marks.outdated) {
    turnAway(inbox.presence);
    return connection.close();
  }
  const channel = lineChannel(connection);
  channel.send(await identity.sign(challengeOf(inbox.dir, nonce)));
  serveConnection(serviceOf(instance), channel);
}

export async function acceptConnections(listener: Deno.TcpListener, instance: Instance): Promise<never> {
  while (true) {
    try {
      greet(instance, await listener.accept()).catch((error) => explain(instance, error));
    } catch (error) {
      // Such as for want of file descriptors. The shim tries again.
      instance.inbox.log(`failed to take a connection: ${messageOf(error)}`);
      await sleep(ACCEPT_AGAIN);
    }
  }
}
