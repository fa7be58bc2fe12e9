/** Chooses the port. */
import type { Notice } from "../core/wire.ts";

/**
 * Random ports come from below the range that outgoing connections use, which could otherwise take
 * the port while the Inbox is stopped.
 */
const RANDOM_PORTS = { from: 20_000, count: 12_000 };

type Server = Deno.HttpServer<Deno.NetAddr>;

export function tryListen(port: number, handler: Deno.ServeHandler): Server | undefined {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handler);
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied) {
      return undefined;
    }
    throw error;
  }
}

export function listenAnywhere(handler: Deno.ServeHandler): Server {
  for (let tries = 0; tries < 100; tries++) {
    const server = tryListen(RANDOM_PORTS.from + Math.floor(Math.random() * RANDOM_PORTS.count), handler);
    if (server) return server;
  }
  throw new Error("No port on 127.0.0.1 is free. Choose one with --port.");
}

/**
 * Listens on the chosen port, else the last one, else a random one. `onLastTaken` is called even if listening then
 * fails.
 */
export function listen(
  { chosen, last, onLastTaken }: { chosen?: number; last?: number; onLastTaken(): void },
  handler: Deno.ServeHandler,
): { port: number; notice: Notice | null; server: Deno.HttpServer } {
  const kept = last ? tryListen(last, handler) : undefined;
  if (last && !kept) onLastTaken();
  if (kept && (chosen ?? last) === last) return { port: kept.addr.port, notice: null, server: kept };
  void kept?.shutdown();
  const server = chosen ? tryListen(chosen, handler) : listenAnywhere(handler);
  if (!server) {
    throw new Error(`Port ${chosen} is taken or not allowed. Choose another, or leave --port out.`);
  }
  const { port } = server.addr;
  const message =
    `Port ${last} was taken, so the Inbox moved to port ${port} and revoked every key. Update any bookmark or SSH forward.`;
  return { port, server, notice: last && !kept ? { code: "port_changed", message } : null };
}
