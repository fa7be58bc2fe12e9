/** What the window and the terminal say of a machine. */
import type { MachineList, MachineState } from "./wire.ts";

export function awayText({ name, state, error }: MachineState): string {
  return state === "connecting" ? `Connecting to ${name}.` : `${name} is away. ${error}`;
}

/** What else than a machine's being away keeps the lists from being whole, a sentence for each. */
export function problemsOf({ machines, machines_problem }: MachineList): string[] {
  return [machines_problem ?? [], machines.flatMap(({ sessions_problem }) => sessions_problem ?? [])].flat();
}

export function lateText(names: string[]): string {
  return `No answer came from ${names.join(", ")}, so something may be missing here.`;
}
