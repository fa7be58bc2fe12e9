/** What the tests of a host's cards do with each card. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { answerPrompt } from "../support/live_session.ts";
import { DENO_DIR, ROOT } from "../support/sandbox.ts";
import { ALLOW, idle, listed } from "./person.ts";

const script = join(import.meta.dirname, "other_server.ts");
export const OTHER_SERVER = {
  command: Deno.execPath(),
  args: ["run", "-A", "--cached-only", "--config", join(ROOT, "deno.json"), script],
  env: { DENO_DIR },
};

export function assertNoted({ notes }, ...texts) {
  for (const text of texts) {
    assert.ok(notes.some((note) => note.includes(text)), `"${text}" is not in: ${notes}`);
  }
}

/** Allows a prompt, and waits for the turn to end. */
export async function allow(box, prompt) {
  assert.equal((await answerPrompt(box, prompt, ALLOW)).confirmed, true);
  await idle(box);
}

/** The prompt that comes after this one. */
export async function nextAfter(box, { id }) {
  return (await listed(box, ({ prompts }) => prompts.length === 1 && prompts[0].id !== id)).prompts[0];
}

/** Tries to allow a prompt whose file has changed, and returns the one that is shown in its place. */
export async function redrawn(box, prompt) {
  assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_gone");
  return await nextAfter(box, prompt);
}

/** Tries to allow a prompt, and then dismisses it in the terminal. */
export async function assertOnlyShown(box, host, prompt) {
  assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_not_answerable");
  await host.press("Escape");
  await idle(box);
}
