// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A program in a real pseudo-terminal, through a tmux server of the test's own. */
import assert from "node:assert/strict";
import { until } from "./waiting.ts";
import { isAlive } from "../../client/find.ts";
import { join } from "node:path";

export async function terminal(box, argv, { env, columns = 120 } = {}) {
  const socket = join(box.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const run = (...args) =>
    box.exec(["tmux", "-u", "-f", "/dev/null", "-S", socket, ...args], { env: { LANG: "C.UTF-8", ...env } })
      .finish();
  async function tmux(...args) {
    const { code, stdout, stderr } = await run(...args);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  // The shell stays, to show the exit code and keep the screen.
  const script = ["sh", "-c", 'trap : INT; "$@"; echo "[exit $?]"; read _', "sh", ...argv];
  const pid = Number(
    await tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", `${columns}`, "-y", "60", ...script),
  );
  const close = async () => (await run("kill-server"), until(() => !isAlive(pid)));
  box.defer(close);
  const screen = (...flags) => tmux("capture-pane", "-p", "-S", "-200", ...flags);
  return {
    pid,
    close,
    screen,
    keys: (...keys) => tmux("send-keys", ...keys),
    paste: (text) => tmux("set-buffer", "--", text, ";", "paste-buffer", "-p"),
    shows: (text) =>
      until(async () => (await screen()).includes(text), text).catch(async (error) => {
        throw new Error(`${error.message}, on:\n${(await screen()).trim()}`);
      }),
  };
}

/** Waits for each prompt to be the live one, and answers it with the keys after it. */
export async function drive(tty, ...steps) {
  for (const [prompt, ...keys] of steps) {
    await tty.shows(`◆  ${prompt}`);
    for (const key of keys) await tty.keys(key);
  }
}
