import { asPerson } from "../../client/person.ts";
import { machineOf, ownId } from "../../core/machines/ids.ts";
import { TERMINAL_ID } from "../../core/sessions/terminals.ts";
import { serverArgs, SOCKETS, targetOf } from "../../server/starts/tmux.ts";
import { dataDir } from "../../system/folders.ts";
import type { Args, Ending } from "../command.ts";

export async function run(args: Args): Promise<Ending> {
  const [dir, [id = ""]] = [dataDir(), args.positionals];
  const machine = machineOf(id);
  if (machine) throw new Error(`That is on ${machine}. Run "inbox attach ${ownId(id, machine)}" there.`);
  const { terminal } = await asPerson(dir)("GET /terminals/:id", { id });
  // The answer is the Worker's, which must not be able to give tmux a command.
  if (!TERMINAL_ID.test(terminal)) throw new Error("The Inbox named no terminal.");
  if (!Deno.stdin.isTerminal()) throw new Error("Attaching needs a terminal. Over ssh, pass -t.");
  const { code } = await new Deno.Command("tmux", {
    args: [...serverArgs(dir), "attach-session", ...targetOf(terminal)],
    // With the person's own values, tmux would refuse to run inside another, and look for its socket elsewhere.
    env: { TMUX: "", TMUX_TMPDIR: SOCKETS },
  }).spawn().status;
  return code;
}
