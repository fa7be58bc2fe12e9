/** The tmux server that holds one Inbox's terminals. It is Inbox's own, reads no configuration, and outlives the Inbox. */
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive } from "../../client/find.ts";
import type { TerminalLook } from "../../core/sessions/terminals.ts";
import { oneLine } from "../../core/text.ts";
import { lightHash } from "../../store/light_hash.ts";
import { realPath } from "../../system/files.ts";
import { personsVariables } from "./login_shell.ts";

/** tmux keeps its sockets in a private folder below this one, since it is given no TMUX_TMPDIR. */
export const SOCKETS = "/tmp";
/** In milliseconds: how long tmux may take to answer, and a program to end once its terminal has closed. */
const TIMES = { answer: 10_000, hangUp: 2_000 };
/** The size of a terminal until somebody attaches. It is narrow, since its screen may be read on a phone. */
const SIZE = ["-x", "80", "-y", "40"];
/** What tmux says when the terminal, or the whole server, is not there. */
const MISSING = /can't find|no such|no current|no server running|No such file|server exited|lost server/;

/** The arguments that select the server of a data folder. */
export function serverArgs(dir: string): string[] {
  return ["-L", `inbox-${lightHash(realPath(dir))}`, "-f", "/dev/null"];
}

/** Without the `=`, tmux would also take a session whose name only starts so. */
export function targetOf(id: string): string[] {
  return ["-t", `=${id}:`];
}

export class Tmux {
  constructor(readonly dir: string) {}

  /** Its screen stays after its program has exited, until it is released or closed. */
  async open(id: string, command: string[]): Promise<void> {
    const commands = [
      ["set-option", "-g", "remain-on-exit", "on"],
      // Hosts read Esc as a key of its own, and tmux's line at the bottom is the place to say how to leave.
      ["set-option", "-s", "escape-time", "10"],
      ["set-option", "-g", "status-right", "Ctrl+B, then d, leaves it running"],
      ["new-session", "-d", "-s", id, ...SIZE, "--", ...command],
    ];
    // A server whose last terminal has just closed exits under the first try.
    if ((await this.#run(...commands) ?? await this.#run(...commands)) === undefined) {
      throw new Error("tmux exited as it started.");
    }
  }

  async look(id: string): Promise<TerminalLook> {
    const said = await this.#run(
      ["capture-pane", "-p", "-J", "-S", "-20", ...targetOf(id)],
      ["display-message", "-p", ...targetOf(id), "#{pane_dead}"],
    );
    const lines = said?.trimEnd().split("\n").map((line) => line.trimEnd()) ?? [];
    const isRunning = lines.pop() === "0";
    const screen = lines.filter((line) => isRunning || !line.startsWith("Pane is dead")).join("\n");
    return { isRunning, screen: screen.replace(/\n{3,}/g, "\n\n").replace(/^\n+/, "").trimEnd() };
  }

  async release(id: string): Promise<void> {
    await this.#run(["set-option", "-w", ...targetOf(id), "remain-on-exit", "off"]);
    if (!(await this.look(id)).isRunning) await this.close(id);
  }

  /** Resolves once its program has ended, which is killed if it ignores the hang-up. */
  async close(id: string): Promise<void> {
    const pid = Number(
      await this.#run(
        ["list-panes", ...targetOf(id), "-F", "#{?pane_dead,0,#{pane_pid}}"],
        ["kill-session", ...targetOf(id)],
      ),
    );
    if (!pid) return;
    for (const end = performance.now() + TIMES.hangUp; isAlive(pid) && performance.now() < end;) {
      await sleep(25);
    }
    try {
      Deno.kill(-pid, "SIGKILL");
    } catch (error) {
      // Usually nothing is left of its process group.
      if (isAlive(pid)) throw error;
    }
  }

  /** What the commands print, or undefined if their terminal is not there. */
  async #run(...commands: string[][]): Promise<string | undefined> {
    // tmux takes a semicolon at the end of any word for the end of a command.
    const words = commands.flatMap((command) => [";", ...command.map((word) => word.replace(/;$/, "\\;"))]);
    const { success, stdout, stderr } = await new Deno.Command("tmux", {
      args: ["-u", ...serverArgs(this.dir), ...words.slice(1)],
      cwd: "/",
      clearEnv: true,
      env: personsVariables(),
      stdin: "null",
      signal: AbortSignal.timeout(TIMES.answer),
    }).output();
    if (success) return new TextDecoder().decode(stdout);
    const said = new TextDecoder().decode(stderr);
    if (!MISSING.test(said)) throw new Error(`tmux said: ${oneLine(said, 300) || "nothing"}.`);
  }
}
