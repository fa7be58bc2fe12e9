/** Tells the shim of a turn's steps. */
import type { StepNews } from "../../agent/sessions/protocol.ts";
import { textOf } from "../../core/input.ts";
import type { ShimClient } from "../shim_client.ts";
import { toolStep } from "../step_title.ts";
import { argumentsOf, type Event, type Fields } from "./engine.ts";

export class Steps {
  /** Text is a step only once a call follows it, since a turn's last words are shown anyway. */
  readonly #said: StepNews[] = [];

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
  }

  #add(...steps: StepNews[]): void {
    for (const step of steps) this.shim.step(this.session, step);
  }
}
