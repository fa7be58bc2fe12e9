/** Opens a shim's connection. Nothing goes out on it until the other end has proved that it is this folder's Inbox. */
import { type Channel, channelOf, CONNECTION_PATH } from "../core/connection.ts";
import { readRegistry } from "../store/registry.ts";
import { proofOf, shimProofOf } from "../store/secrets.ts";
import { ifExists } from "../system/files.ts";
import { directClient } from "./http.ts";

const PROOF_TIMEOUT = 2_000;

/** Undefined when no Inbox answers. It never starts one. */
export async function dial(dir: string): Promise<Channel | undefined> {
  const registry = readRegistry(dir);
  if (!registry?.connections) return undefined;
  const { port, token } = registry;
  const nonce = crypto.randomUUID();
  const realDir = ifExists(() => Deno.realPathSync(dir)) ?? dir;
  const [own, expected] = await Promise.all([shimProofOf(token, nonce), proofOf(token, realDir, nonce)]);

  const url = `ws://127.0.0.1:${port}${CONNECTION_PATH}?nonce=${nonce}&proof=${own}`;
  const socket: WebSocket = Reflect.construct(WebSocket, [url, { client: directClient() }]);
  const { promise: first, resolve } = Promise.withResolvers<unknown>();
  socket.onmessage = ({ data }) => resolve(data);
  socket.onclose = resolve;
  const timer = setTimeout(resolve, PROOF_TIMEOUT);
  const proof = await first;
  clearTimeout(timer);
  if (proof === expected) return channelOf(socket);
  socket.close();
}

/** Starts the Inbox if it is stopped, and replaces one that is too old to take connections. */
export async function dialOrStart(dir: string): Promise<Channel> {
  let channel = await dial(dir);
  while (!channel) {
    // Loaded only now: the Inbox is nearly always running, and every session pays for what a shim loads.
    await (await import("./lifecycle.ts")).ensureTakesConnections(dir);
    channel = await dial(dir);
  }
  return channel;
}
