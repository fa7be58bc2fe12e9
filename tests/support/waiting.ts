// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Waiting for a condition. */
import assert from "node:assert/strict";

/** How long a test waits for a condition, in milliseconds. */
export const TIMEOUT = Number(Deno.env.get("INBOX_TEST_TIMEOUT") ?? 60_000);

export const sleep = (time) => new Promise((done) => setTimeout(done, time));

/** The first truthy result of `look`. */
export async function until(look, what = look.toString(), timeout = TIMEOUT) {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(20)) {
    const value = await look();
    if (value) return value;
  }
  assert.fail(`Timed out waiting for ${what}`);
}
