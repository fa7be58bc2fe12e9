/** Time as the notifier uses it, so that a test can supply its own. */
export interface Clock {
  /** In milliseconds. It is never set back. */
  now(): number;
  /** Returns the function that cancels it. */
  after(delay: number, run: () => void): () => void;
}

export const REAL_CLOCK: Clock = {
  now: () => performance.now(),
  after(delay, run) {
    const timer = setTimeout(run, delay);
    return () => clearTimeout(timer);
  },
};
