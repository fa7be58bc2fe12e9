/** A shim as Claude Code's child. */
import type { Launch, Pipe } from "../shim_client.ts";
import type { Engine } from "./engine.ts";
import { outsideHooks } from "./outside_hooks.ts";

declare const INBOX: Launch;

/** The longest that a shim may hold up an exit, in milliseconds. */
const RUN_TIMEOUT = 1_200;
/** How many characters of lines are joined into one write. Claude Code sends a child at most 4 MiB at once. */
const MOST_JOINED = 500_000;

interface Child extends Pipe {
  /** Passes on its output, and resolves when that has ended or cannot be read. */
  read(data?: (text: string) => void): Promise<void>;
}

/** Runs a shim on that input. If it fails or is too slow, the session only counts as gone, as after a crash. */
export async function runShim($: Engine, stdin: string): Promise<void> {
  await $.process.run(INBOX.command, { env: INBOX.env, stdin, timeoutMs: RUN_TIMEOUT }).catch(() => {});
}

export function startShim($: Engine): Child {
  const child = outsideHooks(() => $.process.open({ argv: INBOX.command, env: INBOX.env }));
  // A call fails only for a child that has gone or never started, and the end of `read` reports that.
  const gone = (): void => {};
  const write = (call: (token: unknown) => Promise<void>): void =>
    void outsideHooks(() => child.then(({ token }) => call(token))).catch(gone);
  /** The lines that are given together go in one call, since each call takes time from Claude Code's own thread. */
  let unsent: { text: string } | undefined;
  return {
    send(line) {
      if (unsent && unsent.text.length + line.length < MOST_JOINED) return void (unsent.text += line);
      const batch = unsent = { text: line };
      write((token) => {
        if (unsent === batch) unsent = undefined;
        return $.process.send({ token, text: batch.text });
      });
    },
    close: () => write((token) => $.process.end({ token })),
    read: (data) =>
      child.then(async ({ token }) => {
        for (let piece; !(piece = await $.process.read({ token })).exit;) {
          if (piece.stream === "stdout") data?.(piece.text ?? "");
        }
      }).catch(gone),
  };
}
