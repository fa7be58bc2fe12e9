// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** What a test needs for Inbox to start hosts in its own tmux. */
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { shellLine } from "../../core/text.ts";
import { serverArgs } from "../../server/starts/tmux.ts";
import { write } from "./files.ts";
import { until } from "./waiting.ts";

/** What a command prints on the tmux server of the sandbox's Inbox, as lines. */
export async function inboxTmux(box, ...args) {
  const { stdout } = await box.exec(["tmux", ...serverArgs(box.dir), ...args]).finish();
  return stdout.split("\n").filter(Boolean);
}

export const terminalsOf = (box) => inboxTmux(box, "list-sessions", "-F", "#{session_name}");
export const panePids = async (box) =>
  (await inboxTmux(box, "list-panes", "-a", "-F", "#{pane_pid}")).map(Number);

/**
 * A started host gets its PATH and its keys from the person's profile, so this writes the sandbox's variables and `env` there. It
 * also gives the project a commit to make worktrees from. Call it before the Inbox starts.
 */
export function prepareStarts(box, env = {}) {
  box.env.SHELL = "/bin/bash";
  const lines = Object.entries({ ...box.env, ...env }).map(([name, value]) =>
    shellLine(["export", `${name}=${value}`])
  );
  write(join(box.home, ".profile"), `${lines.join("\n")}\n`);
  write(join(box.project, "src", "a.txt"), "A\n");
  box.git(box.project, "add", ".");
  box.git(box.project, "commit", "-qm", "First");
  box.defer(async () => {
    const pids = await panePids(box);
    await inboxTmux(box, "kill-server");
    await until(() => !pids.some(isAlive), "the started hosts to end");
    // tmux leaves its socket behind.
    await Deno.remove(`/tmp/tmux-${Deno.uid()}/${serverArgs(box.dir)[1]}`).catch(() => {});
  });
}

/** Kills the one host that Inbox has started, as a crash would. */
export async function killStarted(box) {
  const [pid] = await panePids(box);
  Deno.kill(-pid, "SIGKILL");
  await until(async () => !(await terminalsOf(box)).length, "its terminal to close");
}

/** Makes the call again for as long as its host is only slow, as it is on a busy machine. */
export async function untilStarted(box, path, body = {}) {
  let answer;
  await until(async () => {
    answer = await box.api(path, body);
    return answer.code !== "start_failed" || answer.start.state === "failed";
  }, "a start").catch((error) => answer.error = error.message);
  if (answer.status !== 200) throw new Error(`${answer.error}\n${answer.start?.screen ?? ""}`);
  return answer;
}
