/** The person's side of one live session, for the tests of Pi and OpenCode. */
import assert from "node:assert/strict";
import { INSTRUCTIONS } from "../../core/tools/specs.ts";
import { read, until } from "../support/sandbox.ts";
import { join } from "node:path";
import { callWords } from "./model.ts";

/** Waits until the only session that is listed fits. */
export async function listed(box, fits = () => true) {
  let sessions = [];
  await until(async () => {
    if (read(join(box.dir, "inbox.json"))) ({ sessions } = await box.api("sessions"));
    return sessions.length === 1 && fits(sessions[0]);
  }, `a session with ${fits}`).catch((error) => assert.fail(`${error.message}: ${JSON.stringify(sessions)}`));
  return sessions[0];
}

export const idle = (box) => listed(box, ({ state }) => state === "idle");
export const shown = async (box) => (await listed(box, ({ prompts }) => prompts.length === 1)).prompts[0];

export function answer(box, { id, questions }, ...answers) {
  return box.api(`prompts/${id}/answer`, {
    questions: questions.map(({ key }, i) => ({ key, answer: answers[i] })),
  });
}

export async function writeFirst(box, words, more?) {
  const { id } = await listed(box);
  const result = await box.api(`sessions/${id}/message`, {
    idempotency_key: crypto.randomUUID(),
    words,
    ...more,
  });
  assert.equal(result.status, 200, result.error);
  return result.reply;
}

export function assertInstructed({ body, tools }) {
  const instructions = JSON.stringify(INSTRUCTIONS).slice(1, -1);
  assert.equal(JSON.stringify(body.messages).split(instructions).length, 2);
  const own = body.tools.filter((_, i) => tools[i].name.startsWith("inbox_"));
  const bytes = new TextEncoder().encode(JSON.stringify(own) + instructions).length;
  console.log(`${own.length} tools and the instructions take ${bytes} bytes`);
  assert.ok(own.length && bytes < 7_000);
}

/** Writes to the idle session, and then into the turn which that starts. */
export async function assertWritesArrive(box, model, { tty }) {
  const first = await writeFirst(
    box,
    `Read it\nHOLD ${callWords("read", { path: "none", filePath: "none" })}`,
  );
  await model.held();
  await listed(box, ({ state }) => state === "working");
  const now = await writeFirst(box, "Stop that", { now: true });
  await tty.shows("Stop that");
  model.release();
  assert.match((await model.sees("Stop that")).text, /tool_call_id/, "it comes with the tool's result");
  await box.untilDeliveries(now.thread_id, "delivered");
  await idle(box);
  assert.deepEqual([model.wakes(first), model.wakes(now)], [["A"], ["A"]]);
}

/** Sends a file that holds "In the file", and returns the path that the model is given. */
export async function attachFile(box, model) {
  const { sha256 } = await box.upload("In the file");
  await writeFirst(box, "See this", { attachments: [{ sha256, name: "a.txt" }] });
  const [path] = /\/[^ ]*\/copies\/[^ ]*?\.txt/.exec((await model.sees("See this")).text);
  await idle(box);
  return path;
}
