/** Sends an adapter's steps to its shim. Each write takes time from the host's own thread, so a quick run of them goes together. */
import type { AdapterNews, StepNews } from "../agent/sessions/protocol.ts";
import { inputStart, outputEnd } from "../core/sessions/step_text.ts";

/** In milliseconds. A step after a pause is sent at once. */
const BETWEEN_WRITES = 200;

type SessionStep = AdapterNews["turn/step"][0];

export class StepSender {
  /** The steps that have changed since the last write. The start and the end of a quick call become one. */
  readonly #held = new Map<string, SessionStep>();
  #isResting = false;

  constructor(
    readonly send: (step: SessionStep) => void,
    readonly sleep: (milliseconds: number) => Promise<void>,
  ) {}

  add(session: string, { id, title, input, output, state }: StepNews): void {
    const key = `${session} ${id}`;
    const before = this.#held.get(key);
    this.#held.set(key, {
      session,
      id,
      title: (title && inputStart(title)) ?? before?.title,
      input: (input && inputStart(input)) ?? before?.input,
      output: (output && outputEnd(output)) ?? before?.output,
      state,
    });
    if (!this.#isResting) this.#flushAndRest();
  }

  flush(): void {
    for (const step of this.#held.values()) this.send(step);
    this.#held.clear();
  }

  #flushAndRest(): void {
    this.#isResting = this.#held.size > 0;
    if (!this.#isResting) return;
    this.flush();
    const again = (): void => this.#flushAndRest();
    this.sleep(BETWEEN_WRITES).then(again, again);
  }
}
