/** The running turns of one plugin's sessions. OpenCode's subagents are sessions too, which the shim is never told of. */
import type { TurnEnd, TurnStart } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";

export interface Turn {
  /** Work that no prompt began, such as `/compact`, has none. */
  startId?: string;
  /** The latest message of the model that has text, and that text by its parts. */
  said?: { message: string; parts: Map<string, string> };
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

  busy(session: string): void {
    this.#busy.add(session);
    this.shim.tell(session, "busy");
  }

  isBusy(session: string): boolean {
    return this.#busy.has(session);
  }

  said(session: string, { message, part, text }: Text): void {
    if (!this.isBusy(session) || !text.trim()) return;
    const turn = this.#turnOf(session);
    if (turn.said?.message !== message) turn.said = { message, parts: new Map() };
    turn.said.parts.set(part, text);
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
    for (const each of [this.#open, this.#parents, this.#continuing]) each.delete(session);
    return this.#busy.delete(session) ? turn : undefined;
  }

  adopt(session: string, turn: Turn): void {
    this.#open.set(session, turn);
    if (turn.startId) this.shim.startTurn(session, { id: turn.startId, isRepeat: true });
    this.busy(session);
  }

  #turnOf(session: string): Turn {
    const turn = this.#open.get(session) ?? {};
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
