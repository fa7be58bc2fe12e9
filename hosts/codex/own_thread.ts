/** The daemon starts one shim for each thread, and does not tell it which. */
import { PROCESS_RESOURCE } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import { type Daemon, type Fields, isSession, listOf, START_TIMEOUT } from "./daemon.ts";

/** A shim can start before its thread is listed. These are the pauses before each look, in milliseconds. */
const PAUSES = [0, 100, 300, 800, 2_000];

/** Asks each thread's shim, through the daemon, which process it is. Undefined when this one is not the daemon's. */
export async function ownThread(daemon: Daemon): Promise<Fields | undefined> {
  const others = new Set<string>();
  for (const pause of PAUSES) {
    await new Promise((done) => setTimeout(done, pause));
    const { data } = await daemon.request("thread/loaded/list", {}, START_TIMEOUT);
    let own: Fields | undefined;
    // Ids sort by age, and the newest thread is the likeliest.
    for (const threadId of [data].flat().map(String).filter((id) => !others.has(id)).sort().reverse()) {
      const query = { threadId, server: "inbox", uri: PROCESS_RESOURCE };
      // A thread may have no shim, or one that is still starting and may be this one. So only an answer rules it out.
      const { contents } = await daemon.request("mcpServer/resource/read", query).catch((): Fields => ({}));
      const pid = listOf(contents)[0]?.text;
      if (pid && pid !== `${Deno.pid}`) others.add(threadId);
      if (pid !== `${Deno.pid}`) continue;
      own = fieldsOf((await daemon.request("thread/read", { threadId }, START_TIMEOUT)).thread);
      // A subagent can share its session's shim.
      if (isSession(own)) break;
    }
    if (own) return own;
  }
}
