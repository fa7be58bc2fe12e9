// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** The person's side of a real host's live session. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { INSTRUCTIONS } from "../../core/tools/specs.ts";
import { read } from "../support/files.ts";
import { sessionsOf } from "../support/live_session.ts";
import { size } from "../support/stress.ts";
import { sleep, until } from "../support/waiting.ts";
import { callWords } from "./model.ts";

export const ALLOW = { selected: ["Allow"] };
export const deny = (note?) => ({ selected: ["Deny"], note });

/** In the full form, the person is away for longer than any host's timeout for a hook or a call. */
export const stayAway = () => sleep(size(0, 120_000));

/** How often a command that adds a line to `runs` has run. */
export const runs = (box) => read(join(box.project, "runs")).split("\n").length - 1;

/** Waits until the only session that is listed fits. */
export async function listed(box, fits = () => true) {
  let sessions = [];
  await until(async () => {
    if (read(join(box.dir, "inbox.json"))) sessions = await sessionsOf(box);
    return sessions.length === 1 && fits(sessions[0]);
  }, `a session with ${fits}`).catch((error) => assert.fail(`${error.message}: ${JSON.stringify(sessions)}`));
  return sessions[0];
}

export const idle = (box) => listed(box, ({ state }) => state === "idle");
export const prompts = async (box, count) =>
  (await listed(box, ({ prompts }) => prompts.length === count)).prompts;
export const shown = async (box) => (await prompts(box, 1))[0];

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
  assert.equal(JSON.stringify(body).split(instructions).length, 2);
  const own = tools.filter(({ name }) => name.includes("inbox_"));
  const bytes = Buffer.byteLength(JSON.stringify(own) + instructions);
  assert.ok(own.length && bytes < 7_000, `${own.length} tools and the instructions take ${bytes} bytes`);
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
  await tty.shows(now.message_id);
  model.release();
  assert.match((await model.sees("Stop that")).text, /tool_call_id/, "it comes with the tool's result");
  await box.untilDeliveries(now.thread_id, "delivered", "delivered");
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
