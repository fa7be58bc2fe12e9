/** The far end of a machine's pipe. It only answers, and the key that it calls its own Inbox with never leaves it. */
import { dial } from "../../client/dial.ts";
import { ensureRunning, spawnServer } from "../../client/lifecycle.ts";
import { PipedCall } from "../../client/piped_call.ts";
import {
  frameOf,
  framesOf,
  HEARTBEAT,
  type Hello,
  PIPE_PROTOCOL,
  type Step,
} from "../../core/machines/frames.ts";
import { readRegistry, type Registry } from "../../store/registry.ts";
import { dataDir } from "../../system/folders.ts";
import { writeStdout } from "../../system/stdout.ts";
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
  if (!channel) {
    throw new Error('The Inbox that runs there is older than its program. Run "inbox restart" there.');
  }
  channel.listen({ message() {}, tooLong() {}, closed: lost });
  return registry;
}

export function run(): Promise<Ending> {
  if (Deno.stdin.isTerminal()) {
    throw new UsageError(
      'Another Inbox runs this. To join this machine, run "inbox machine add NAME" on your own.',
    );
  }
  const dir = dataDir();
  const { promise, resolve, reject } = Promise.withResolvers<Ending>();
  const calls = new Map<number, PipedCall>();
  let registry: Registry | undefined;

  async function answerTo(step: Exclude<Step, { step: "drop" }>): Promise<object> {
    if (step.step === "hello") {
      registry = await reach(dir, step.start, () => reject(new Error("The Inbox there has stopped.")));
      const { version, serverSession } = registry;
      return { protocol: PIPE_PROTOCOL, version, serverSession } satisfies Hello;
    }
    const call = calls.getOrInsertComputed(step.id, () => new PipedCall(dir, registry!.url));
    if (step.step !== "more" && step.bytes !== undefined) call.put(Uint8Array.fromBase64(step.bytes));
    if (step.step === "put") return {};
    const part = await (step.step === "ask" ? call.ask(step.path) : call.more());
    if (!part.more) calls.delete(step.id);
    return part;
  }

  async function take(step: Step): Promise<void> {
    if (step.step !== "drop") {
      return void await writeStdout(frameOf({ id: step.id, ...await answerTo(step) }));
    }
    calls.get(step.id)?.drop();
    calls.delete(step.id);
  }

  async function serve(): Promise<Ending> {
    // A laptop that sleeps says no goodbye, and this machine has to notify by itself again.
    const watchdog = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => resolve(EXIT.ok), HEARTBEAT.missed);
    let timer = watchdog();
    for await (const step of framesOf(Deno.stdin.readable)) {
      clearTimeout(timer);
      timer = watchdog();
      take(step as Step).catch(reject);
    }
    return EXIT.ok;
  }
  serve().then(resolve, reject);
  return promise;
}
