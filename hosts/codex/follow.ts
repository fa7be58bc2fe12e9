/** Follows this shim's threads through Codex's daemon, where it has one. */
import { join } from "node:path";
import type { WakeHost } from "../../agent/delivery/protocol.ts";
import type { Following, SessionFeed } from "../../agent/sessions/feed.ts";
import { messageOf } from "../../core/errors.ts";
import { ifExists } from "../../system/files.ts";
import { commandOnPath } from "../../system/on_path.ts";
import { Daemon, isSession } from "./daemon.ts";
import { codexFolder } from "./folder.ts";
import { ownThread } from "./own_thread.ts";
import { Threads } from "./threads.ts";

const WITHOUT_DAEMON = {
  lacks: "Inbox cannot reach it through Codex's daemon, so it sees no prompts or turns.",
};

/** In milliseconds. Codex kills a shim two seconds after it has asked it to end. */
const CLOSING_TIME = 1_500;

/** Stays for long enough to learn whether the person has quit, and to have that stored. */
function outlastSignal(threads: Threads, ended: AbortSignal): void {
  if (Deno.build.os === "windows") return;
  const linger = (): void => {
    threads.close();
    setTimeout(() => Deno.exit(), CLOSING_TIME);
  };
  Deno.addSignalListener("SIGTERM", linger);
  ended.addEventListener("abort", () => Deno.removeSignalListener("SIGTERM", linger));
}

export async function follow(feed: SessionFeed, queue: WakeHost | undefined): Promise<Following> {
  const codex = commandOnPath("codex");
  const socket = join(codexFolder(), "app-server-control", "app-server-control.sock");
  if (!codex || !queue || !ifExists(() => Deno.lstatSync(socket))) return WITHOUT_DAEMON;
  const daemon = await Daemon.connect(codex, feed.log);
  feed.ended.addEventListener("abort", () => daemon[Symbol.dispose]());
  const thread = await daemon.initialize().then(() => ownThread(daemon)).catch((error) => {
    feed.log(`failed to follow Codex's daemon: ${messageOf(error)}`);
  });
  if (thread && isSession(thread)) {
    const host = new Threads(daemon, feed, queue, thread);
    outlastSignal(host, feed.ended);
    return { host };
  }
  daemon[Symbol.dispose]();
  return thread ? { elsewhere: true } : WITHOUT_DAEMON;
}
