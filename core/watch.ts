/** Lets callers wait for a condition, which is checked again after every change. */
export class Watch {
  #checks = new Set<() => void>();

  changed(): void {
    for (const check of this.#checks) check();
  }

  /** The first truthy value of `look`, or undefined once the signal aborts or the time is up. */
  until<T>(
    look: () => T | undefined | null | false,
    { signal, timeout }: { signal?: AbortSignal; timeout?: number } = {},
  ): Promise<T | undefined> {
    return new Promise((resolve) => {
      const end = (value?: T): void => {
        this.#checks.delete(check);
        signal?.removeEventListener("abort", giveUp);
        clearTimeout(timer);
        resolve(value);
      };
      const giveUp = (): void => end();
      const check = (): void => {
        const value = look();
        if (value) end(value);
      };
      const timer = timeout === undefined ? undefined : setTimeout(giveUp, timeout);
      if (signal?.aborted) return end();
      signal?.addEventListener("abort", giveUp);
      this.#checks.add(check);
      check();
    });
  }
}
