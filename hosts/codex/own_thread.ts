/** The daemon does not tell a shim which threads it serves. */
import { PROCESS_RESOURCE } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import { type Daemon, type Fields, isSession, listOf, START_TIMEOUT } from "./daemon.ts";

/** A shim can start before its thread is listed. These are the pauses before each look, in milliseconds. */
const PAUSES = [0, 100, 300, 800, 2_000];

/** The newest first, since ids sort by age. */
export async function loadedThreads(daemon: Daemon): Promise<string[]> {
  const { data } = await daemon.request("thread/loaded/list", {}, START_TIMEOUT);
  return [data].flat().map(String).sort().reverse();
}

export async function readThread(daemon: Daemon, threadId: string): Promise<Fields> {
  return fieldsOf((await daemon.request("thread/read", { threadId }, START_TIMEOUT)).thread);
}

/**
 * Asks a thread's shim, through the daemon, which process it is. Undefined with no answer: the thread may have no shim, or
 * one that is still starting and may be this one.
 */
export async function isOwn(daemon: Daemon, threadId: string): Promise<boolean | undefined> {
  const query = { threadId, server: "inbox", uri: PROCESS_RESOURCE };
  const { contents } = await daemon.request("mcpServer/resource/read", query).catch((): Fields => ({}));
  const pid = listOf(contents)[0]?.text;
  return pid ? pid === `${Deno.pid}` : undefined;
}

/** A thread that this shim serves, and a session if it serves any. Undefined when the shim is not the daemon's. */
export async function ownThread(daemon: Daemon): Promise<Fields | undefined> {
  const others = new Set<string>();
  for (const pause of PAUSES) {
    await new Promise((done) => setTimeout(done, pause));
    let thread: Fields | undefined;
    for (const threadId of (await loadedThreads(daemon)).filter((id) => !others.has(id))) {
      const own = await isOwn(daemon, threadId);
      if (own === false) others.add(threadId);
      if (own && isSession(thread = await readThread(daemon, threadId))) break;
    }
    if (thread) return thread;
  }
}
