/** Cuts a step's texts to what is kept of them. Adapters run this too, so that a large output is never copied to the shim. */
import { LIMITS } from "../limits.ts";

/** A cut text is no longer than the limit, so cutting it again changes nothing. */
export function inputStart(text: string): string {
  return text.length > LIMITS.stepText ? `${text.slice(0, LIMITS.stepText - 1)}…` : text;
}

export function outputEnd(text: string): string {
  return text.length > LIMITS.stepText ? `…${text.slice(1 - LIMITS.stepText)}` : text;
}
