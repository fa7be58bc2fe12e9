/**
 * Esc aborts every `$` call that stems from an interrupted hook, even one made from a callback after it. Work that
 * has to outlast that, such as saying that the dialog has closed, is handed to a loop that no turn has started.
 */
const jobs: (() => void)[] = [];
let wake = (): void => {};

/** Call this once, in `session.start`. */
export async function runJobs(): Promise<never> {
  while (true) {
    while (jobs.length) jobs.shift()?.();
    await new Promise<void>((resolve) => wake = resolve);
  }
}

/** Jobs start in the order given. */
export function outsideHooks<T>(job: () => Promise<T>): Promise<T> {
  return new Promise((resolve) => {
    jobs.push(() => resolve(Promise.resolve().then(job)));
    wake();
  });
}
