/** Tells the shim of a turn's steps. Each write takes time from Claude Code's own thread, so a quick run of them goes together. */
import type { StepNews } from "../../agent/sessions/protocol.ts";
import { textOf } from "../../core/input.ts";
import type { ShimClient } from "../shim_client.ts";
import { toolStep } from "../step_title.ts";
import { argumentsOf, type Event, type Fields } from "./engine.ts";
import { outsideHooks } from "./outside_hooks.ts";

/** In milliseconds. A step after a pause is told at once. */
const BETWEEN_WRITES = 200;

export class Steps {
  readonly #untold = new Map<string, StepNews>();
  /** Text is a step only once a call follows it, since a turn's last words are shown anyway. */
  readonly #said: StepNews[] = [];
  #isPausing = false;

  constructor(readonly shim: ShimClient, readonly session: string) {}

  /** Follows a tool call to its end, and returns its result untouched. */
  watch(call: Event, result: Promise<Fields>): Promise<Fields> {
    const { tool_use_id: id, tool } = call;
    if (!id || !tool) return result;
    this.#add(...this.#said.splice(0), toolStep(id, tool, argumentsOf(call)));
    result.then(
      ({ text, deny, result, isError }) =>
        this.#add({ id, output: textOf(text ?? deny ?? result), state: isError || deny ? "failed" : "done" }),
      () => this.#add({ id, state: "failed" }),
    );
    return result;
  }

  /** The model has finished a piece of text. */
  say({ uuid: id, message }: Event): void {
    const output = message?.content.flatMap(({ text }) => text ?? []).join("\n");
    if (id) this.#said.push({ id, output, state: "done" });
  }

  endTurn(): void {
    this.#said.length = 0;
    this.#flush();
  }

  #flush(): void {
    for (const step of this.#untold.values()) this.shim.step(this.session, step);
    this.#untold.clear();
  }

  #add(...steps: StepNews[]): void {
    for (const step of steps) this.#untold.set(step.id, { ...this.#untold.get(step.id), ...step });
    if (!this.#isPausing) this.#flushAndPause();
  }

  #flushAndPause(): void {
    this.#isPausing = this.#untold.size > 0;
    if (!this.#isPausing) return;
    this.#flush();
    const again = (): void => this.#flushAndPause();
    outsideHooks(() => this.shim.platform.sleep(BETWEEN_WRITES)).then(again, again);
  }
}
