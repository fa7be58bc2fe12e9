/** When a session's prompt or finished turn is worth a notification: only once nobody at its terminal has answered it. */
import type { News } from "../notification.ts";
import { sessionLabel } from "./text.ts";
import type { SessionWait } from "./waits.ts";

/** In milliseconds. */
const NOTIFY_AFTER = { prompt: 15_000, turn: 60_000 };

/** A notification outlives its dialog and passes through a command line, so it never holds a command or last words. */
export function newsOfWait(
  { session, prompt }: SessionWait,
): News {
  const subject = prompt ? `Stopped at a ${prompt.kind} prompt` : "Ended its turn";
  return { machine: session.machine, agent: sessionLabel(session), project: session.project.name, subject };
}

/**
 * Returns the function that takes the waits whenever they change. `tell` hears of each wait once. A wait counts from when it is
 * first passed here, so that no wall clock can put it off.
 */
export function watchOverdue(tell: (wait: SessionWait) => void): (waits: SessionWait[]) => void {
  let timers = new Map<string, ReturnType<typeof setTimeout>>();
  return (waits) => {
    const before = timers;
    timers = new Map(
      waits.map((
        wait,
      ) => [
        wait.key,
        before.get(wait.key) ?? setTimeout(() => tell(wait), NOTIFY_AFTER[wait.prompt ? "prompt" : "turn"]),
      ]),
    );
    for (const [key, timer] of before) if (!timers.has(key)) clearTimeout(timer);
  };
}
