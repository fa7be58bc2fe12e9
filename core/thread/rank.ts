/** Within a section, prompts come first and failed turns next. Adding a lead to a seq or a time gives that order. */
import { isFailure } from "../states.ts";
import type { Row } from "../wire.ts";

/** Each is more than any seq, and than any time in milliseconds. */
export const LEAD = { prompt: 2 ** 51, failure: 2 ** 50 };

export function leadOf({ prompts, turn, section }: Row): number {
  return prompts ? LEAD.prompt : section === "stopped" && isFailure(turn?.outcome) ? LEAD.failure : 0;
}
