const MOST_TRIES = 5;

/** Makes a call again if the server went away under it. The call has to be safe to repeat, and to find the new server itself. */
export async function acrossRestarts<Result>(
  signal: AbortSignal,
  wasCutOff: (error: unknown) => boolean,
  call: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 1;; tries++) {
    signal.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      if (!wasCutOff(error) || tries === MOST_TRIES) throw error;
    }
  }
}
