/** Keeps keys that come faster than the window can follow from acting on a screen they were not meant for. */
import { type Signal, signal } from "@preact/signals";

/** In milliseconds: how long a key waits, and how soon after moving on the same action counts as a repeat. */
export const PATIENCE = 1_500;
const REPEAT = 800;

/** How many things the keys are waiting for. */
export const awaited: Signal<number> = signal(0);

let blindUntil = -Infinity;
let lastMove: { action: string; at: number; isThere(): boolean } | undefined;

/** Makes the keys wait until the work is done, but not for longer than their patience. */
export function holdKeysFor<T>(work: Promise<T>): Promise<T> {
  awaited.value = awaited.peek() + 1;
  void Promise.race([Promise.allSettled([work]), new Promise((done) => setTimeout(done, PATIENCE))])
    .then(() => awaited.value = awaited.peek() - 1);
  return work;
}

/** The keys pressed so far were pressed without seeing what is on screen now. */
export function noteSurprise(): void {
  blindUntil = performance.now();
}

export function wasBlind({ timeStamp }: KeyboardEvent): boolean {
  return timeStamp < blindUntil;
}

/** An action took the person to another thread. `isThere` says whether they have done nothing in it yet. */
export function noteMove(action: string, isThere: () => boolean): void {
  noteSurprise();
  lastMove = { action, at: performance.now(), isThere };
}

/** Whether doing this now would only be the last action once more, on a thread that it was not meant for. */
export function isRepeat(action: string): boolean {
  if (lastMove?.action !== action || performance.now() - lastMove.at > REPEAT || !lastMove.isThere()) {
    return false;
  }
  // A run of presses is one repeat, however long it lasts.
  lastMove.at = performance.now();
  return true;
}
