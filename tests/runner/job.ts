/** Runs one `deno test` and prints its output in one piece. */
import { Child } from "../support/child.ts";
import { sleep, TEST_LIMIT } from "../support/waiting.ts";

/** A scenario ends itself at its limit, and cleans up. This catches a test that hangs in any other way. */
const SILENCE = TEST_LIMIT + 60_000;

export async function runJob({ name, argv, env }) {
  const started = Date.now();
  const child = new Child(argv, { env });
  await child.input.close();
  let heard = { length: 0, at: started };
  const watch = setInterval(() => {
    const { length } = child.stdout;
    if (length > heard.length) heard = { length, at: Date.now() };
    else if (Date.now() - heard.at > SILENCE) child.kill();
  }, 1_000);
  const { success, signal } = await child.process.status;
  clearInterval(watch);
  // A process that a test left behind may hold the pipes open.
  await Promise.race([child.done, sleep(1_000)]);
  const output = [child.stdout.trim(), child.stderr.trim()];
  if (signal) output.push(`FAILED | 0 passed | 1 failed (it hung or was killed, and ended with ${signal})`);
  const seconds = Math.round((Date.now() - started) / 1_000);
  console.log(`\n# ${name} (${seconds} s)\n${output.filter(Boolean).join("\n")}`);
  return { name, passed: success };
}
