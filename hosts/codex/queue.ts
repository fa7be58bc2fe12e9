/**
 * Without its daemon, a message is put in Codex's queue for a session, and Codex says no more than that. `codex queue` takes
 * the text only as an argument, which every user of the machine can read, so its request goes to a server on stdin instead.
 */
import type { SessionWake, WakeHost } from "../../agent/delivery/protocol.ts";
import { LIMITS } from "../../core/limits.ts";
import { streamChannel } from "../../core/rpc/channel.ts";
import { Peer } from "../../core/rpc/peer.ts";
import { commandOnPath } from "../../system/on_path.ts";
import type { Command } from "../../system/program.ts";
import { ask, clientIdOf, initialize, inputOf } from "./protocol.ts";

/** Codex refuses a longer message. */
const MOST_CHARACTERS = 2 ** 20;
/** A server that hangs is ended after this many milliseconds. */
const TIMEOUT = 60_000;

function textToQueue({ text, attempts }: SessionWake): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const calls = attempts.map(({ reply_id }) => `read_thread with message_id "${reply_id}"`);
  return `${text.split("\n\n", 1)}\n\nIt does not fit here. Call the Inbox's ${calls.join(", then ")}.`;
}

/** Starts a server for this one request. It ends when its input does. */
async function requestOnce([program, ...args]: Command, method: string, params: object): Promise<void> {
  const server = new Deno.Command(program, {
    args: [...args, "app-server"],
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
    signal: AbortSignal.timeout(TIMEOUT),
  }).spawn();
  const channel = streamChannel({ readable: server.stdout, writable: server.stdin }, LIMITS.requestBytes);
  // Nothing that it says but its answers is of use here.
  const peer = new Peer(channel.send, { incoming() {}, garbled() {} });
  channel.listen(peer);
  try {
    await initialize(peer, {});
    await ask(peer, method, params);
  } finally {
    channel.close();
  }
}

/** Undefined when there is no `codex` to run. */
export function codexHost(): WakeHost | undefined {
  const codex = commandOnPath("codex");
  if (!codex) return undefined;
  return {
    // Nothing here would prompt another try, so a failure goes to the person, who can Resend.
    async put(wake) {
      await requestOnce(codex, "thread/queue/add", {
        threadId: wake.session,
        clientUserMessageId: clientIdOf(wake),
        input: inputOf(textToQueue(wake)),
      });
      return "queued";
    },
    find: () => Promise.resolve(undefined),
  };
}
