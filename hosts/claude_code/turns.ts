/** Puts a session's turns together from Claude Code's events, and tells the shim of each start and end. */
import type { TurnEnd } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";
import type { Event, RateLimit } from "./engine.ts";
import { Steps } from "./steps.ts";

/** The background tasks that keep Claude Code busy. A shell does not, since it may be a server that never ends. */
const BACKGROUND_WORK = ["subagent", "workflow", "teammate"];
/** What Claude Code puts around a long paste. */
const PASTE_TAG = /\n?<\/?pasted_content id="\w+">\n?/g;

/** What is heard of the running turn before its end. */
interface Running {
  /** Claude Code's own id, which it takes to stop the turn. */
  turnId?: string;
  /** `classic.Stop`, which comes when the model has finished by itself. */
  stop?: Event;
  /** `classic.StopFailure`. */
  failure?: Event;
  wasCallAborted?: boolean;
}

/** When the last of the used-up limits resets. */
function resetOf(limits: RateLimit[]): string | undefined {
  return limits.flatMap(({ percentUsed, resetsAt }) => percentUsed >= 100 && resetsAt || []).sort().at(-1);
}

function endingOf(
  { reason, refusal }: Event,
  { stop, failure, wasCallAborted }: Running,
  limits: RateLimit[],
): Omit<TurnEnd, "id" | "words"> {
  if (reason === "refusal") {
    return { outcome: "failed", error: refusal?.explanation ?? failure?.last_assistant_message };
  }
  if (reason === "error") {
    const resetsAt = failure?.error === "rate_limit" ? resetOf(limits) : undefined;
    return { outcome: "failed", error: failure?.last_assistant_message ?? failure?.error, resetsAt };
  }
  // No or Esc at a dialog ends the turn as if the model had answered.
  if (reason === "aborted" || (wasCallAborted && !stop)) return { outcome: "interrupted" };
  const continues = stop?.background_tasks?.some(({ type }) => BACKGROUND_WORK.includes(type));
  return { outcome: "finished", continues };
}

export class Turns {
  #running?: Running;
  /** What the person has typed, until Claude Code begins a turn with it, queues it or drops it. */
  #typed?: string;
  /** The last start or end, if the Inbox has been left to expect an end after it. */
  #unended?: string;
  /** Inbox stopped the last turn, and the model has not been told. */
  wasStopped = false;
  readonly steps: Steps;

  constructor(readonly shim: ShimClient, readonly session: string) {
    this.steps = new Steps(shim, session);
  }

  get turnId(): string | undefined {
    return this.#running?.turnId;
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Reports what the person typed, unless `submit` drops it. A turn that starts within `submit` carries the text. */
  async type<Result extends { drop?: unknown }>(
    text: string,
    submit: () => Promise<Result>,
  ): Promise<Result> {
    this.#typed = text.replace(PASTE_TAG, "\n").trim();
    try {
      const result = await submit();
      // Claude Code has no id for a prompt that waits in its queue.
      if (this.#typed !== undefined && result.drop === undefined) this.#tellStart(`typed at ${Date.now()}`);
      return result;
    } finally {
      this.#typed = undefined;
    }
  }

  start(id: string, turnId?: string): void {
    this.#running = { turnId };
    this.wasStopped = false;
    this.#tellStart(id);
    this.shim.tell(this.session, "busy");
  }

  note(heard: Running): void {
    if (this.#running) Object.assign(this.#running, heard);
  }

  end(event: Event, limits: RateLimit[]): void {
    const { turnId: id = `ended at ${Date.now()}`, answer: words = "" } = event;
    const ending = endingOf(event, this.#running ?? {}, limits);
    this.#running = undefined;
    this.#unended = ending.continues ? id : undefined;
    this.steps.endTurn();
    this.shim.endTurn(this.session, { id, words, ...ending });
    this.shim.tell(this.session, "idle");
  }

  /** Claude Code has stayed idle, so background work or a queued prompt has come to nothing. */
  settle(): void {
    if (!this.#unended || this.#running) return;
    this.shim.endTurn(this.session, { id: `after ${this.#unended}`, outcome: "finished", words: "" });
    this.#unended = undefined;
  }

  #tellStart(id: string): void {
    this.shim.startTurn(this.session, { id, typed: this.#typed });
    this.#typed = undefined;
    this.#unended = id;
  }
}
