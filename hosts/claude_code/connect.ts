/** The mod's client of its shim, which puts wakes into the session. */
import { type Pipe, ShimClient } from "../shim_client.ts";
import type { Engine } from "./engine.ts";
import { outsideHooks } from "./outside_hooks.ts";
import { startShim } from "./start_shim.ts";

/** The longest that an exit waits for the shim, in milliseconds. */
const EXIT_TIMEOUT = 500;

/** Resolves when the latest shim has ended. */
let shimEnded: Promise<void> | undefined;

/** Claude Code kills its children as it exits, so the shim first gets a moment to pass on that the person quit. */
export async function disconnect(shim: ShimClient): Promise<void> {
  shim.close();
  await Promise.race([shimEnded, shim.platform.sleep(EXIT_TIMEOUT)]).catch(() => {});
}

/** `entered` is called for each wake that went in, since no `turn.start` comes for a turn that the mod's own prompt starts. */
export function connect($: Engine, entered: (replyId: string) => void): ShimClient {
  const shim: ShimClient = new ShimClient({
    hostId: "claude-code",
    sleep: (milliseconds) => $.clock.sleep(milliseconds),
    open({ data, closed }): Pipe {
      const child = startShim($);
      shimEnded = outsideHooks(() => child.read(data)).then(closed);
      return child;
    },
    async put({ session, reply_id, text, now }) {
      if (await $.session.id() !== session) return "dropped";
      if (!now) shim.tell(session, "busy");
      const { drop } = await $.prompt.submit({ text, asUser: true, ...now && { wait: false } })
        .catch(() => ({ drop: "failed" }));
      if (drop === undefined) {
        entered(reply_id);
        return "delivered";
      }
      if (!now) shim.tell(session, "idle");
      return "dropped";
    },
    // This process does not see another's turns, so finding nothing proves nothing.
    find: async ({ reply_id }) =>
      (await $.session.messages()).some(({ role, text }) => role === "user" && text.includes(reply_id)) ||
      undefined,
  });
  return shim;
}
