// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/**
 * The window tells a slip from an intent by the time between two keys, and a busy machine stretches that time. So its
 * clock runs at a tenth of the real speed in tests, and jumps ahead when the person thinks. This runs in the page.
 */
export function slowClock(patience) {
  const SLOWER = 10;
  const realNow = performance.now.bind(performance);
  const realStamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  const realTimeout = setTimeout;
  const pauses = [];
  const slowed = (time) =>
    pauses.reduce((sum, { at, length }) => at <= time ? sum + length : sum, time / SLOWER);
  performance.now = () => slowed(realNow());
  Object.defineProperty(Event.prototype, "timeStamp", {
    get() {
      return slowed(realStamp.call(this));
    },
  });
  globalThis.setTimeout = (run, delay, ...rest) =>
    realTimeout(run, delay === patience ? delay * SLOWER : delay, ...rest);
  globalThis.passTime = (length) => pauses.push({ at: realNow(), length });
}
