/** The last steps of a session's running or last turn. They are kept only here, and never stored. */
import { LIMITS } from "../../core/limits.ts";
import type { SessionReport, Step, StepChanges } from "../../core/sessions/report.ts";
import { inputStart, outputEnd } from "../../core/sessions/step_text.ts";
import { oneLine } from "../../core/text.ts";
import type { StepNews } from "./protocol.ts";

const TITLE_LENGTH = 200;

interface KeptStep extends StepNews {
  at: string;
  /** The number of its last change. */
  change: number;
}

function titleOf({ title, output = "" }: KeptStep): string {
  return oneLine(title ?? output, TITLE_LENGTH);
}

function shown(step: KeptStep): Step {
  const { id, at, title, input, output, state } = step;
  const detail = [input, output].filter(Boolean).join("\n\nOutput:\n").toWellFormed();
  return { id, at, kind: title === undefined ? "text" : "tool", title: titleOf(step), detail, state };
}

export class TurnSteps {
  readonly #steps = new Map<string, KeptStep>();
  /** Names this turn's numbering, so that a cursor from another turn reads from the start. */
  readonly #series = crypto.randomUUID();
  #changes = 0;
  #leftOut = 0;

  get cursor(): string {
    return `${this.#series}_${this.#changes}`;
  }

  /** The newest tool call that has not ended. */
  get current(): SessionReport["step"] {
    const step = [...this.#steps.values()].findLast(({ state }) => state === "running");
    return step ? { title: titleOf(step), at: step.at } : null;
  }

  set({ id, title, input, output, state }: StepNews): void {
    const before = this.#steps.get(id);
    // The end of a step that has been left out, or words that are only spaces.
    if (!before && title === undefined && (state !== "done" || !output?.trim())) return;
    const isText = (title ?? before?.title) === undefined;
    this.#steps.set(id, {
      id,
      at: before?.at ?? new Date().toISOString(),
      title: title === undefined ? before?.title : inputStart(title),
      input: input === undefined ? before?.input : inputStart(input),
      output: output === undefined ? before?.output : (isText ? inputStart : outputEnd)(output),
      state,
      change: ++this.#changes,
    });
    if (this.#steps.size <= LIMITS.steps) return;
    this.#steps.delete(this.#steps.keys().next().value!);
    this.#leftOut++;
  }

  /** A turn that is interrupted or fails may never tell how its last calls ended. */
  failRunning(): void {
    for (const { id, state } of this.#steps.values()) {
      if (state === "running") this.set({ id, state: "failed" });
    }
  }

  changesAfter(cursor = ""): StepChanges {
    const [series, number] = cursor.split("_");
    const fresh = series !== this.#series;
    const steps = this.#steps.values().filter(({ change }) => fresh || change > Number(number)).map(shown);
    return { steps: [...steps], cursor: this.cursor, fresh, left_out: this.#leftOut };
  }
}
