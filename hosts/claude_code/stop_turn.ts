import type { Engine } from "./engine.ts";
import type { Turns } from "./turns.ts";

/** Unlike Esc, a mod's stop leaves the model no sign of itself, so this goes with the next prompt. */
export const STOPPED =
  "The person stopped your last turn before it had finished. Do not carry on with that work unless they ask you to.";

/** False if no turn is running. */
export async function stopTurn($: Engine, turns: Turns | undefined): Promise<boolean> {
  if (!turns?.isRunning) return false;
  const { turnId } = turns;
  if (!turnId) throw new Error("The turn is only just starting. Try again.");
  // The next prompt can enter before the call returns.
  turns.wasStopped = true;
  try {
    await $.turn.abort({ turnId });
    return true;
  } catch (error) {
    turns.wasStopped = false;
    if (turns.turnId === turnId) throw error;
    return false;
  }
}
