/**
 * Keeps a prompt's answer from taking effect after its sender was told that it failed. Any process on the way may be paused
 * with the answer in its buffer, and two machines' clocks may differ by any amount. So the sender first asks the prompt's own
 * machine for a deadline, and sends that with the answer. No clock is ever compared with another machine's.
 */
import { InboxError, NO_ANSWER } from "../errors.ts";

/** In milliseconds: how far ahead a deadline lies when it is given. It has to cover a phone's round trip to a far machine. */
export const ANSWER_LIFETIME = 10_000;

export interface Deadline {
  /** In milliseconds since 1970, by the wall clock of the prompt's machine. Unlike a timer, that counts the time of a sleep. */
  expires: number;
}

/** Resolves once `performance.now()` has passed `end`. A timer alone may fire a little early. */
export async function sleepUntil(end: number): Promise<void> {
  while (performance.now() <= end) await new Promise((wake) => setTimeout(wake, end - performance.now()));
}

/** If the answer is lost on its way, this holds the failure back until the deadline has passed. */
export async function answerInTime<T>(
  askDeadline: () => Promise<Deadline>,
  send: (deadline: Deadline) => Promise<T>,
): Promise<T> {
  const deadline = await askDeadline();
  const passedAt = performance.now() + ANSWER_LIFETIME;
  try {
    return await send(deadline);
  } catch (error) {
    const wasRefused = error instanceof InboxError && !NO_ANSWER.includes(error.code);
    if (!wasRefused) await sleepUntil(passedAt);
    throw error;
  }
}
