/** The far end of a machine's pipe. It only answers, and the key that it calls its own Inbox with never leaves it. */
import { dial } from "../../client/dial.ts";
import { ensureRunning, spawnServer } from "../../client/lifecycle.ts";
import { PipedCall } from "../../client/piped_call.ts";
import { parseInput } from "../../core/input.ts";
import {
  checkProtocols,
  FAR_PARAMS,
  type FarMethods,
  greeting,
  HEARTBEAT,
  type Hello,
  type Part,
  PIPE_PROTOCOL,
  pipeChannel,
} from "../../core/machines/frames.ts";
import { checked } from "../../core/rpc/checked.ts";
import { type Handlers, Peer, serving } from "../../core/rpc/peer.ts";
import { readRegistry, type Registry } from "../../store/registry.ts";
import { dataDir } from "../../system/folders.ts";
import { type Ending, EXIT, UsageError } from "../command.ts";

const STOPPED =
  'The Inbox there is stopped. "inbox machine add" with its name starts it, and so does any agent there.';

/** A retry must not undo a stop or a purge. */
function checkMayStart(dir: string): void {
  if (readRegistry(dir)?.stopped !== false) throw new Error(STOPPED);
}

/** The connection proves the server once, and its end tells at once that the port is no longer the Inbox's. */
async function reach(dir: string, start: boolean, lost: () => void): Promise<Registry> {
  if (!start) checkMayStart(dir);
  async function launch(): Promise<void> {
    if (!start) checkMayStart(dir);
    await spawnServer(dir);
  }
  const { registry } = await ensureRunning(dir, { launch });
  const channel = await dial(dir);
  if (!channel) throw new Error('The Inbox there takes no connection. Run "inbox restart" there.');
  channel.listen({ message() {}, tooLong() {}, closed: lost });
  return registry;
}

function stepsTo(dir: string, url: string): Handlers<FarMethods> {
  const calls = new Map<number, PipedCall>();
  const callOf = (call: number): PipedCall => calls.getOrInsertComputed(call, () => new PipedCall(dir, url));
  function forgetIfOver(call: number, part: Part): Part {
    if (!part.more) calls.delete(call);
    return part;
  }
  return checked<FarMethods>(FAR_PARAMS, {
    put: ({ call, bytes }) => callOf(call).put(Uint8Array.fromBase64(bytes)),
    async ask({ call, path, bytes }) {
      if (bytes !== undefined) callOf(call).put(Uint8Array.fromBase64(bytes));
      return forgetIfOver(call, await callOf(call).ask(path));
    },
    more: async ({ call }) => forgetIfOver(call, await callOf(call).more()),
    drop({ call }) {
      calls.get(call)?.drop();
      calls.delete(call);
    },
  });
}

export function run(): Promise<Ending> {
  if (Deno.stdin.isTerminal()) {
    throw new UsageError(
      'Another Inbox runs this. To join this machine, run "inbox machine add NAME" on your own.',
    );
  }
  const dir = dataDir();
  const { promise, resolve, reject } = Promise.withResolvers<Ending>();
  const channel = pipeChannel({ readable: Deno.stdin.readable, writable: Deno.stdout.writable });
  const garbled = (): void => reject(new Error("What reaches the Inbox there is garbled."));
  let peer: Peer | undefined;

  async function greet(line: string): Promise<void> {
    const { protocol = 1, start } = parseInput(greeting, JSON.parse(line));
    checkProtocols(protocol, PIPE_PROTOCOL);
    const lost = (): void => reject(new Error("The Inbox there has stopped."));
    const { url, version, serverSession } = await reach(dir, start, lost);
    peer = new Peer(channel.send, { incoming: serving(stepsTo(dir, url), reject), garbled });
    void channel.send(JSON.stringify({ protocol, version, serverSession } satisfies Hello));
  }

  // A laptop that sleeps says no goodbye, and this machine has to notify by itself again.
  const watchdog = (): ReturnType<typeof setTimeout> => setTimeout(() => resolve(EXIT.ok), HEARTBEAT.missed);
  let timer = watchdog();
  channel.listen({
    message(line) {
      clearTimeout(timer);
      timer = watchdog();
      if (peer) peer.message(line);
      else greet(line).catch(reject);
    },
    tooLong: garbled,
    closed: () => resolve(EXIT.ok),
  });
  return promise;
}
