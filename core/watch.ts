interface Waiter {
  topics?: readonly string[];
  check(): void;
}

export interface WaitOptions {
  signal?: AbortSignal;
  /** In milliseconds. */
  timeout?: number;
  /** What the condition depends on, such as a thread's id. Changes to other things are then passed over. */
  topics?: readonly string[];
}

/** Lets callers wait for a condition, which is checked again after every change. */
export class Watch {
  readonly #waiters = new Set<Waiter>();

  /** Without topics, anything may have changed. */
  changed(changedTopics?: readonly string[]): void {
    for (const { topics, check } of this.#waiters) {
      if (!changedTopics || !topics || topics.some((topic) => changedTopics.includes(topic))) check();
    }
  }

  /**
   * The first truthy value of `look`, or undefined once the signal aborts or the time is up. If `look`
   * throws, this wait fails, and whoever made the change does not.
   */
  until<T>(
    look: () => T | undefined | null | false,
    { signal, timeout, topics }: WaitOptions = {},
  ): Promise<T | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
    const end = (value?: T): void => {
      this.#waiters.delete(waiter);
      signal?.removeEventListener("abort", giveUp);
      clearTimeout(timer);
      resolve(value);
    };
    const giveUp = (): void => end();
    const waiter: Waiter = {
      topics,
      check() {
        try {
          const value = look();
          if (value) end(value);
        } catch (error) {
          reject(error);
          end();
        }
      },
    };
    const timer = timeout === undefined ? undefined : setTimeout(giveUp, timeout);
    signal?.addEventListener("abort", giveUp);
    this.#waiters.add(waiter);
    if (signal?.aborted) giveUp();
    else waiter.check();
    return promise;
  }
}
