// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** The fault tests and the window's random walk have a short form, and with `deno task stress` a full one. */
import assert from "node:assert/strict";

export const FULL = Deno.env.has("INBOX_STRESS");

export const size = (short, full) => FULL ? full : short;

/** Numbers in [0, 1), the same for the same seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The full form has the machine to itself, so only it holds the action to a second. */
export async function promptly(what, action) {
  const started = performance.now();
  const result = await action();
  const took = Math.round(performance.now() - started);
  if (FULL) console.log(`${what}: ${took} ms`);
  assert.ok(took < size(20_000, 1_000), `${what} took ${took} ms`);
  return result;
}
