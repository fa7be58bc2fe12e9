/** The daemon starts one shim for each thread, and does not tell it which. */
import { PROCESS_RESOURCE } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";

/** A shim can start before its thread is listed. These are the pauses before each look, in milliseconds. */
const PAUSES = [0, 100, 300, 800, 2_000];

/** Asks each thread's shim, through the daemon, which process it is. Undefined when this one is not the daemon's. */
export async function ownThread(daemon: Daemon): Promise<Fields | undefined> {
  const others = new Set<string>();
  for (const pause of PAUSES) {
    await new Promise((done) => setTimeout(done, pause));
    const { data } = await daemon.request("thread/loaded/list", {});
    // Ids sort by age, and the newest thread is the likeliest.
    for (const threadId of [data].flat().map(String).filter((id) => !others.has(id)).sort().reverse()) {
      const { contents } = await daemon.request("mcpServer/resource/read", {
        threadId,
        server: "inbox",
        uri: PROCESS_RESOURCE,
      }).catch((error): Fields => {
        // A refusal is usual: that thread may have no shim.
        if (!(error instanceof Refused)) others.add(threadId);
        return {};
      });
      const pid = listOf(contents)[0]?.text;
      if (pid === `${Deno.pid}`) return fieldsOf((await daemon.request("thread/read", { threadId })).thread);
      if (pid) others.add(threadId);
    }
  }
}
