/** The starts and ends of a Pi session's turns, and whether the person left it. */
import { randomUUID } from "node:crypto";
import process from "node:process";
import type { TurnEnd } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";
import { type Message, type Pi, sessionOf, textIn } from "./api.ts";

/** Pi aborts its turn before it shuts down. An abort with no shutdown in this many milliseconds was Esc. */
const SHUTDOWN_TIME = 250;

function endingOf(last: Message | undefined, aborted = false): Omit<TurnEnd, "id"> {
  const words = textIn(last);
  if (aborted || last?.stopReason === "aborted") return { outcome: "interrupted", words };
  if (last?.stopReason === "error") return { outcome: "failed", words, error: last.errorMessage };
  return { outcome: "finished", words };
}

/** Pi also says `quit` for a signal and for a lost terminal. Only when the person quits does it first leave raw mode. */
function hasPersonLeft(reason?: string): boolean {
  return reason === "quit" ? !process.stdin.isRaw : reason !== "reload";
}

/** `isCommand` tells whether an input is a command that the person ran from Inbox, which counts as typed. */
export function reportTurns(pi: Pi, shim: ShimClient, isCommand: (text?: string) => boolean): void {
  /** What the person has typed, until its turn begins. Another extension can still take it. */
  let typed: string | undefined;
  /** Pi has no id for a turn, and never tells of one twice, so Inbox makes one up. */
  let running: { id: string; last?: Message } | undefined;
  let heldEnd: (() => void) | undefined;
  function releaseEnd(): void {
    heldEnd?.();
    heldEnd = undefined;
  }

  pi.on("input", ({ source, text }, context) => {
    typed = (source !== "extension" || isCommand(text)) && context.hasUI ? text : undefined;
    if (!running || typed === undefined) return;
    shim.startTurn(sessionOf(context), { id: randomUUID(), typed });
    typed = undefined;
  });
  pi.on("agent_start", (_event, context) => {
    releaseEnd();
    // This comes again for each retry and each queued message.
    if (running) return;
    running = { id: randomUUID() };
    shim.startTurn(sessionOf(context), { id: running.id, typed });
    typed = undefined;
    shim.tell(sessionOf(context), "busy");
  });
  pi.on("agent_end", ({ messages }) => {
    if (running) running.last = messages?.findLast(({ role }) => role === "assistant");
  });
  pi.on("agent_settled", ({ aborted }, context) => {
    const session = sessionOf(context);
    if (running) {
      const end = { id: running.id, ...endingOf(running.last, aborted) };
      running = undefined;
      heldEnd = () => shim.endTurn(session, end);
      if (aborted) setTimeout(releaseEnd, SHUTDOWN_TIME);
      else releaseEnd();
    }
    if (context.isIdle()) shim.tell(session, "idle");
  });

  pi.on("session_before_compact", (_event, context) => shim.tell(sessionOf(context), "busy"));
  for (const name of ["session_compact", "session_compact_failed"]) {
    pi.on(name, (_event, context) => {
      if (!running) shim.tell(sessionOf(context), "idle");
    });
  }

  pi.on("session_shutdown", ({ reason }, context) => {
    const hasLeft = hasPersonLeft(reason);
    // A turn that the person did not stop gets no end, so the Inbox shows it as cut off.
    if (reason === "quit" && !hasLeft) heldEnd = undefined;
    releaseEnd();
    if (hasLeft) shim.tell(sessionOf(context), "quit");
  });
}
