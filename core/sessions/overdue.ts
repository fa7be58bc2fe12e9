/** When a session's prompt or finished turn is worth a notification: only once nobody at its terminal has answered it. */
import type { News } from "../notification.ts";
import { sessionLabel } from "./text.ts";
import { type SessionWait, waitsOf } from "./waits.ts";
import type { Session } from "./wire.ts";

/** In milliseconds. */
const NOTIFY_AFTER = 15_000;

/** A notification outlives its dialog and passes through a command line, so it never holds a command or last words. */
export function newsOfWait(
  { session, prompt }: SessionWait,
): News {
  const subject = prompt ? `Stopped at a ${prompt.kind} prompt` : "Ended its turn with a question";
  return { machine: session.machine, agent: sessionLabel(session), project: session.project.name, subject };
}

/** Another machine's clock may be off, so its waits count from when they are first heard of. */
function ageOf({ session, at }: SessionWait): number {
  return session.machine ? 0 : Date.now() - Date.parse(at);
}

/** Returns the function that takes the sessions whenever they change. `tell` hears of each wait once. */
export function watchOverdue(tell: (wait: SessionWait) => void): (sessions: Session[]) => void {
  let timers = new Map<string, ReturnType<typeof setTimeout>>();
  return (sessions) => {
    const before = timers;
    timers = new Map(
      waitsOf(sessions).map((wait) => [
        wait.key,
        before.get(wait.key) ?? setTimeout(() => tell(wait), NOTIFY_AFTER - ageOf(wait)),
      ]),
    );
    for (const [key, timer] of before) if (!timers.has(key)) clearTimeout(timer);
  };
}
