/** Starts the shim, and puts its wakes into the session. */
import { type Launch, type Pipe, ShimClient } from "../shim_client.ts";
import type { Engine } from "./engine.ts";

declare const INBOX: Launch;

/** `closed` is called when it has ended, or could not start. */
export function startShim($: Engine, data: (text: string) => void, closed: () => void): Pipe {
  const child = Promise.resolve().then(() => $.process.open({ argv: INBOX.command, env: INBOX.env }));
  child.then(async ({ token }) => {
    for (let piece; !(piece = await $.process.read({ token })).exit;) {
      if (piece.stream === "stdout") data(piece.text ?? "");
    }
  }).then(closed, closed);
  // These fail only for a shim that has gone, which `closed` reports.
  return {
    send: (text) => void child.then(({ token }) => $.process.send({ token, text })).catch(() => {}),
    close: () => void child.then(({ token }) => $.process.end({ token })).catch(() => {}),
  };
}

export function connect($: Engine): ShimClient {
  const shim: ShimClient = new ShimClient({
    info: { name: "claude-code", title: "Claude Code" },
    sleep: (milliseconds) => $.clock.sleep(milliseconds),
    open: ({ data, closed }) => startShim($, data, closed),
    async put({ session, text, now }) {
      if (await $.session.id() !== session) return "dropped";
      // No `turn.start` comes for a turn that the mod's own prompt starts.
      if (!now) shim.tell(session, "busy");
      const { drop } = await $.prompt.submit({ text, asUser: true, ...now && { wait: false } })
        .catch(() => ({ drop: "failed" }));
      if (drop === undefined) return "delivered";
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
