/** Runs a command that the person has set: one that gives a pipe to a machine, or one that notifies. No shell takes part. */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import type { Pipe } from "../core/machines/near_end.ts";
import { oneLine } from "../core/text.ts";
import { homeDir } from "./folders.ts";
import { withSshSafeguards } from "./ssh.ts";

/** In milliseconds. A process that the command left behind may keep its stderr open for good. */
const TIMES = { lastWords: 200, notify: 30_000 };
/** How much of the end of its stderr is kept. */
const LAST_WORDS = { lines: 3, characters: 600 };

interface Started {
  child: Deno.ChildProcess;
  /** Resolves once it has ended. `failure` is its own words, or else its exit code. */
  ended: Promise<{ success: boolean; failure: string }>;
  kill(): void;
}

function spawn([program = "", ...args]: string[], stdout: "piped" | "null"): Deno.ChildProcess {
  const command = new Deno.Command(program, {
    args,
    cwd: homeDir(),
    stdin: "piped",
    stdout,
    stderr: "piped",
    // With no terminal and no dialog, a password prompt fails instead of waiting where nobody looks.
    detached: true,
    env: { SSH_ASKPASS_REQUIRE: "never" },
  });
  try {
    return command.spawn();
  } catch (error) {
    throw error instanceof Deno.errors.NotFound ? new Error(`There is no program "${program}".`) : error;
  }
}

function start(command: string[], stdout: "piped" | "null"): Started {
  const child = spawn(command, stdout);
  let [said, isOver] = ["", false];
  // Kill the whole process group, since killing only a wrapper script would leave its children running.
  const target = Deno.build.os === "windows" ? child.pid : -child.pid;
  function kill(): void {
    try {
      if (!isOver) Deno.kill(target, "SIGKILL");
    } catch {
      // Nothing is left of it.
    }
  }
  addEventListener("unload", kill);
  async function listen(): Promise<void> {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      said = (said + text).slice(-LAST_WORDS.characters);
      // This bounds what a command that never stops talking costs.
      await sleep(1);
    }
  }
  const listening = listen();
  const ended = child.status.then(async ({ success, code, signal }) => {
    // A notify command may mean to leave something running, but what a pipe leaves would pile up with each retry.
    if (stdout === "piped" && target < 0) kill();
    isOver = true;
    removeEventListener("unload", kill);
    await Promise.race([listening, sleep(TIMES.lastWords)]);
    const lines = said.trim().split("\n").slice(-LAST_WORDS.lines).join(" ");
    const words = oneLine(lines.replace(/^inbox: /, ""), LAST_WORDS.characters).replace(/[^.!?]$/, "$&.");
    return {
      success,
      failure: words || `Its command ended with ${signal ?? `code ${code}`}, and said nothing.`,
    };
  });
  return { child, ended, kill };
}

/** The safeguards are added at each run, so that a command which was stored without one of them gets it too. */
export function openPipe(command: string[]): Pipe {
  const { child, ended, kill } = start(withSshSafeguards(command), "piped");
  return {
    readable: child.stdout,
    writable: child.stdin,
    ended: ended.then(({ failure }) => failure),
    close: kill,
  };
}

/** Runs a command with a text on its stdin. Resolves with why it failed, or with null. */
export async function runWithText(
  command: string[],
  text: string,
  limit = TIMES.notify,
): Promise<string | null> {
  try {
    const { child, ended, kill } = start(command, "null");
    // A command need not read its input.
    new Blob([text]).stream().pipeTo(child.stdin).catch(() => {});
    const result = await Promise.race([ended, sleep(limit, null, { ref: false })]);
    kill();
    if (!result) return `${command[0]} did not finish in ${limit / 1000} s, and was ended.`;
    return result.success ? null : result.failure;
  } catch (error) {
    return messageOf(error);
  }
}
