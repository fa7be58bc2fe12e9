/** Runs one at a time. A call during a run gets one more run, so its result is never stale. */
export function coalesced(run: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    next ??= current.then(() => {
      next = undefined;
      return current = run().catch(reportError);
    });
}
