/** The running turns of one plugin's sessions. OpenCode's subagents are sessions too, which the shim is never told of. */
import type { TurnEnd, TurnStart } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";
import { toolStep } from "../step_title.ts";

export interface Turn {
  /** Work that no prompt began, such as `/compact`, has none. */
  startId?: string;
  /** The latest message of the model that has text, and that text by its parts. */
  said?: { message: string; parts: Map<string, string> };
  /** The ids of the tool calls that have begun and not ended. */
  running: Set<string>;
}

/** One finished piece of a message of the model. */
interface Text {
  message: string;
  part: string;
  text: string;
}

export type Ending = Omit<TurnEnd, "words" | "continues">;

/** How long OpenCode may take to wake a session with the result of its last background subagent, in milliseconds. */
const RESULT_TIME = 3_000;

export function timeAfter(milliseconds = NaN): string | undefined {
  const time = new Date(Date.now() + milliseconds);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export class Turns {
  readonly #open = new Map<string, Turn>();
  readonly #busy = new Set<string>();
  /** What waits for each session to begin working. */
  readonly #awaited = new Map<string, () => void>();
  readonly #parents = new Map<string, string>();
  /** The sessions whose turn has ended while a subagent of theirs works on, each with the id of that end. */
  readonly #continuing = new Map<string, string>();

  constructor(readonly shim: ShimClient, readonly isListed: (session: string) => boolean) {}

  subagentOf(parent: string, session: string): void {
    this.#parents.set(session, parent);
  }

  /** A prompt has gone in. One that was not typed adds nothing to a turn that has begun. */
  start(session: string, start: TurnStart): void {
    const turn = this.#turnOf(session);
    if (!this.isListed(session) || (turn.startId && start.typed === undefined)) return;
    turn.startId ??= start.id;
    this.#continuing.delete(session);
    this.shim.startTurn(session, start);
  }

  /** Version 1 says this again around every request to its model, and each notice would wake the shim for nothing. */
  busy(session: string): void {
    if (this.isBusy(session)) return;
    this.#busy.add(session);
    this.shim.tell(session, "busy");
    this.#awaited.get(session)?.();
    this.#awaited.delete(session);
  }

  /** Resolves when the session next begins to work. */
  nextBusy(session: string): Promise<void> {
    return new Promise((resolve) => this.#awaited.set(session, resolve));
  }

  /** The same object for as long as the turn runs. */
  current(session: string): Turn | undefined {
    return this.#open.get(session);
  }

  isBusy(session: string): boolean {
    return this.#busy.has(session);
  }

  said(session: string, { message, part, text }: Text): void {
    if (!this.isBusy(session) || !text.trim()) return;
    const turn = this.#turnOf(session);
    if (turn.said?.message !== message) turn.said = { message, parts: new Map() };
    turn.said.parts.set(part, text);
    if (this.isListed(session)) {
      this.shim.step(session, { id: `${message} ${part}`, output: text, state: "done" });
    }
  }

  /** Version 1 tells of a running call again whenever its output grows. */
  callBegan(session: string, id: string, tool: string, input: unknown): void {
    if (!this.isBusy(session) || !this.isListed(session)) return;
    const { running } = this.#turnOf(session);
    if (running.has(id)) return;
    running.add(id);
    this.shim.step(session, toolStep(id, tool, input));
  }

  callEnded(session: string, id: string, state: "done" | "failed", output?: string): void {
    if (this.current(session)?.running.delete(id)) this.shim.step(session, { id, output, state });
  }

  end(session: string, ending: Ending): void {
    const { startId, said } = this.#open.get(session) ?? {};
    this.#open.delete(session);
    this.#busy.delete(session);
    if (this.isListed(session) && (startId || said || ending.outcome === "failed")) {
      const continues = ending.outcome === "finished" && this.#hasBusySubagent(session);
      if (continues) this.#continuing.set(session, ending.id);
      else this.#continuing.delete(session);
      this.shim.endTurn(session, {
        ...ending,
        words: [...said?.parts.values() ?? []].join("\n\n"),
        continues,
      });
    }
    this.shim.tell(session, "idle");
    if (this.#continuing.size) void this.shim.platform.sleep(RESULT_TIME).then(() => this.#endWaits());
  }

  /** Forgets a session, and returns its turn if it is working. */
  release(session: string): Turn | undefined {
    const turn = this.#turnOf(session);
    for (const each of [this.#open, this.#awaited, this.#parents, this.#continuing]) each.delete(session);
    return this.#busy.delete(session) ? turn : undefined;
  }

  adopt(session: string, turn: Turn): void {
    this.#open.set(session, turn);
    if (turn.startId) this.shim.startTurn(session, { id: turn.startId, isRepeat: true });
    this.busy(session);
  }

  #turnOf(session: string): Turn {
    const turn = this.#open.get(session) ?? { running: new Set() };
    this.#open.set(session, turn);
    return turn;
  }

  #hasBusySubagent(session: string): boolean {
    return [...this.#parents].some(([child, parent]) =>
      parent === session && (this.isBusy(child) || this.#hasBusySubagent(child))
    );
  }

  /** Ends the wait of each session whose subagents have stopped without starting another turn of it. */
  #endWaits(): void {
    for (const [session, id] of this.#continuing) {
      if (this.isBusy(session) || this.#hasBusySubagent(session)) continue;
      this.#continuing.delete(session);
      this.shim.endTurn(session, { id: `${id}_idle`, outcome: "finished", words: "" });
    }
  }
}
