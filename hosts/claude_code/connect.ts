/** The mod's client of its shim, which puts wakes into the session. */
import { type Pipe, ShimClient } from "../shim_client.ts";
import { listCommands, runCommand } from "./commands.ts";
import type { Engine } from "./engine.ts";
import { outsideHooks } from "./outside_hooks.ts";
import { runShim, startShim } from "./start_shim.ts";
import { STOPPED, stopTurn } from "./stop_turn.ts";
import type { Turns } from "./turns.ts";

/** What is left to say to a shim, once Claude Code is exiting. */
let lastLines: string[] | undefined;

/** Claude Code ends a mod's children before it says that the person quit, and opens no more. A shim that runs once passes it on. */
export async function quitAtExit($: Engine, shim: ShimClient, session: string): Promise<void> {
  shim.close();
  const lines = lastLines = [];
  shim.tell(session, "quit");
  // The lines are written in later microtasks.
  await $.clock.sleep(0);
  if (lines.length) await runShim($, lines.join(""));
}

/** `current` gives the turns of the session that is open. */
export function connect($: Engine, current: () => Turns | undefined): ShimClient {
  const shim: ShimClient = new ShimClient({
    hostId: "claude-code",
    sleep: (milliseconds) => $.clock.sleep(milliseconds),
    open({ data, closed }): Pipe {
      if (lastLines) return { send: (line) => lastLines?.push(line), close() {} };
      const child = startShim($);
      void outsideHooks(() => child.read(data)).then(closed);
      return child;
    },
    async put({ session, reply_id, text, now }) {
      if (await $.session.id() !== session) return "dropped";
      if (!now) shim.tell(session, "busy");
      const turns = current();
      const told = turns?.wasStopped ? `${text}\n\n---\n\n${STOPPED}` : text;
      const { drop } = await $.prompt.submit({ text: told, asUser: true, ...now && { wait: false } })
        .catch(() => ({ drop: "failed" }));
      if (drop === undefined) {
        // The turn counts from here, since its `turn.start` may come later.
        if (turns && !turns.isRunning) turns.start(`${reply_id} at ${Date.now()}`);
        return "delivered";
      }
      if (!now) shim.tell(session, "idle");
      return "dropped";
    },
    // This process does not see another's turns, so finding nothing proves nothing.
    find: async ({ reply_id }) =>
      (await $.session.messages()).some(({ role, text }) => role === "user" && text.includes(reply_id)) ||
      undefined,
    interrupt: () => stopTurn($, current()),
    commands: () => listCommands($),
    runCommand: (session, name, args) => runCommand($, session, name, args),
  });
  return shim;
}
