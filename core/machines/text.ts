/** What the window and the terminal say of a machine. */
import type { MachineState } from "./wire.ts";

export function awayText({ name, state, error }: MachineState): string {
  return state === "connecting" ? `Connecting to ${name}.` : `${name} is away. ${error}`;
}

export function lateText(names: string[]): string {
  return `No answer came from ${names.join(", ")}, so something may be missing here.`;
}
