// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Waiting for a condition. */
import assert from "node:assert/strict";
import { size } from "./stress.ts";

/** How long a test waits for a condition, in milliseconds. */
export const TIMEOUT = Number(Deno.env.get("INBOX_TEST_TIMEOUT") ?? 60_000);

/** How long one test may take, in milliseconds. */
export const TEST_LIMIT = size(4, 60) * 60_000;

export const sleep = (time) => new Promise((done) => setTimeout(done, time));

/** The first truthy result of `look`. A long wait looks less often, which leaves the processor to what it waits for. */
export async function until(look, what = look.toString(), timeout = TIMEOUT) {
  const started = Date.now();
  const pause = () => sleep(Math.min(20 + (Date.now() - started) / 10, 150));
  for (; Date.now() < started + timeout; await pause()) {
    const value = await look();
    if (value) return value;
  }
  assert.fail(`Timed out waiting for ${what}`);
}

/** What a test's promise gives, unless the test hangs. */
export function withinLimit(promise) {
  const { promise: late, reject } = Promise.withResolvers();
  const timer = setTimeout(() => reject(new Error(`The test still ran after ${TEST_LIMIT} ms`)), TEST_LIMIT);
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}
