/** Opens a shim's connection. Nothing goes out on it until the other end has proved that it is this folder's Inbox. */
import { InboxError } from "../core/errors.ts";
import type { Channel } from "../core/rpc/channel.ts";
import { isBefore, VERSION } from "../core/version.ts";
import { isOutdated, readRegistry } from "../store/registry.ts";
import { challengeOf, isSignedBy, shimProofOf } from "../store/secrets.ts";
import { ifExists } from "../system/files.ts";
import { GREETING, lineChannel, readGreeting } from "../system/line_channel.ts";

const MOST_TRIES = 10;

/** Undefined when no Inbox of this version answers. It never starts one. */
export async function dial(dir: string): Promise<Channel | undefined> {
  const registry = readRegistry(dir);
  if (!registry?.connectionPort || !registry.publicKey || isOutdated(registry)) return undefined;
  const { connectionPort: port, publicKey, token, version } = registry;
  // A refusal means that the Inbox is stopped.
  const connection = await Deno.connect({ hostname: "127.0.0.1", port }).catch(() => undefined);
  if (!connection) return undefined;
  const channel = lineChannel(connection);
  const nonce = crypto.randomUUID();
  // A later server turns this process away, and tells the person of it.
  const mark = GREETING.marks[isBefore(VERSION, version) ? "outdated" : "current"];
  channel.send(`${nonce}${mark}${await shimProofOf(token, nonce)}`);
  const signature = (await readGreeting(connection, GREETING.fromServer)).trim();
  const challenge = challengeOf(ifExists(() => Deno.realPathSync(dir)) ?? dir, nonce);
  if (await isSignedBy(publicKey, challenge, signature)) return channel;
  channel.close();
}

/** Starts the Inbox if it is stopped, and restarts one of an earlier version. */
export async function dialOrStart(dir: string): Promise<Channel> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const channel = await dial(dir);
    if (channel) return channel;
    // Loaded only now: the Inbox is nearly always running, and every session pays for what a shim loads.
    const { version } = (await (await import("./lifecycle.ts")).ensureRunning(dir)).registry;
    if (isBefore(VERSION, version)) {
      throw new InboxError(
        "inbox_unavailable",
        `The Inbox has been updated to ${version}, and this process runs ${VERSION}. Tell the person to restart this agent or command. No reply is lost.`,
      );
    }
  }
  throw new InboxError("inbox_unavailable", 'The Inbox runs but takes no connection. Run "inbox restart".');
}
