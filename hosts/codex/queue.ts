/** Without its daemon, Codex's own command queues a message for a session, and says no more than that. */
import { commandOnPath } from "../../system/on_path.ts";
import type { SessionWake, WakeHost } from "../../agent/delivery/protocol.ts";

/** What fits in one argument on every system. */
const MOST_CHARACTERS = 24_000;

function argument({ text, attempts }: SessionWake): string {
  if (text.length <= MOST_CHARACTERS && !text.includes("\0")) return text;
  const calls = attempts.map(({ reply_id }) => `read_thread with message_id "${reply_id}"`);
  return `${text.split("\n\n", 1)}\n\nIt does not fit here. Call the Inbox's ${calls.join(", then ")}.`;
}

/** Undefined when there is no `codex` to run. */
export function codexHost(): WakeHost | undefined {
  const [codex, ...args] = commandOnPath("codex") ?? [];
  if (!codex) return undefined;
  return {
    async put(wake) {
      const { success, code } = await new Deno.Command(codex, {
        args: [...args, "queue", `--thread=${wake.session}`, `--message=${argument(wake)}`],
        stdin: "null",
        stdout: "null",
        stderr: "null",
      }).output();
      // Nothing here would prompt another try, so a failure goes to the person, who can Resend.
      if (!success) throw new Error(`"codex queue" exited with ${code}`);
      return "queued";
    },
    find: () => Promise.resolve(undefined),
  };
}
