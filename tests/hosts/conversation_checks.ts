/** What every host has to report of a conversation. */
import assert from "node:assert/strict";
import { sessionsOf } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { listed } from "./person.ts";

/** Longer than what a session's summary holds of its last words. */
const LONG_ANSWER = `# Stores\n\n${"Each store has its price. ".repeat(200)}\n\n- Redis\n- Postgres`;
const REFUSAL = "The scripted model is out of order";

/** A post in short: who wrote it or how the turn ended, and its text. */
function brief({ typed, turn, words, body }) {
  return turn ? [turn.outcome, body] : typed ? ["typed", body] : ["reply", words];
}

export const postsOf = async (box, id) => (await box.thread(id)).messages.map(brief);

/** Waits until a conversation holds just these posts, each as `brief` gives it. */
export async function untilPosts(box, id, expected) {
  let posts;
  const isSo = async () => JSON.stringify(posts = await postsOf(box, id)) === JSON.stringify(expected);
  await until(isSo).catch(() => assert.deepEqual(posts, expected));
}

/** Every row of the list, with the id of its section. */
export async function listOf(box) {
  const { sections } = await box.api("threads");
  return sections.flatMap(({ id, threads }) => threads.map((row) => ({ ...row, section: id })));
}

/** Waits until a conversation's row is in that section, and returns it. */
export async function untilSection(box, id, section) {
  let row;
  const isSo = async () =>
    (row = (await listOf(box)).find((each) => each.thread_id === id))?.section === section;
  await until(isSo).catch(() => assert.fail(`The row is not in ${section}: ${JSON.stringify(row)}`));
  return row;
}

/**
 * Takes one started host through every way in which a turn ends. It ends with the host killed and the Inbox started again.
 * `host.prompt(text)` types into it, `host.interrupt()` presses Esc, and `host.kill()` kills whatever runs the turn.
 * With `host.needsInputAfterEsc`, it takes no reply after Esc until the person has typed.
 * Returns the conversation's `id`, its `posts` for `untilPosts`, and the `session` as it was listed.
 */
export async function checkConversation({ box, model }, host) {
  const posts = [];
  const { interrupt = () => host.tty.keys("Escape"), kill } = host;

  model.answer = { words: LONG_ANSWER };
  await host.prompt("Which store fits?");
  const session = await until(
    async () => (await sessionsOf(box).catch(() => [])).find(({ thread_id }) => thread_id),
    "a stored conversation",
  );
  const id = session.thread_id;
  async function gains(section, ...more) {
    posts.push(...more);
    await untilPosts(box, id, posts);
    return await untilSection(box, id, section);
  }
  async function startHeldTurn(text) {
    model.answer = { hold: true };
    await host.prompt(text);
    await model.held();
    await gains("working", ["typed", text]);
  }
  const finished = await gains("finished", ["typed", "Which store fits?"], ["finished", LONG_ANSWER]);
  assert.partialDeepStrictEqual(finished, { kind: "conversation", waiting_on_person: true });

  model.answer = { error: REFUSAL };
  await host.prompt("Try the first");
  const failed = await gains("stopped", ["typed", "Try the first"], ["failed", ""]);
  assert.match(failed.turn.error, new RegExp(REFUSAL));

  await startHeldTurn("Try the second");
  await interrupt();
  const interrupted = await gains("quiet", ["interrupted", ""]);
  assert.equal(interrupted.waiting_on_person, false);
  model.release();

  if (host.needsInputAfterEsc) {
    model.answer = {};
    await host.prompt("Go on");
    await gains("finished", ["typed", "Go on"], ["finished", "Done."]);
  }

  for (const round of [1, 2, 3]) {
    model.answer = { words: `Answer ${round}` };
    await box.reply(id, `Round ${round}`);
    await gains("finished", ["reply", `Round ${round}`], ["finished", `Answer ${round}`]);
  }
  await box.untilDeliveries(id, "delivered", "delivered", "delivered");

  await startHeldTurn("Move the data");
  await kill();
  await gains("stopped", ["cut_off", ""]);
  model.release();
  model.answer = {};
  assert.ok((await box.thread(id)).resume.includes(session.session), "it says how to resume");

  const before = await listOf(box);
  assert.equal(before.length, 1);
  await box.killServer();
  await box.start();
  // After a start, every session has its grace in which to come back.
  await box.untilAgent(id, "gone");
  assert.deepEqual(await listOf(box), before);
  assert.deepEqual(await postsOf(box, id), posts);
  return { id, posts, session };
}

/** Waits until the only live session is one that is not in `known`, and returns it. */
export async function nextSession(box, ...known) {
  return await listed(box, ({ session }) => !known.some((each) => each.session === session));
}

/** Kills a process and all below it at once. Start the Inbox before the host, or it is among them. */
export function killTree(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-eo", "pid=,ppid="] }).outputSync();
  const all = new TextDecoder().decode(stdout).trim().split("\n").map((line) => line.trim().split(/\s+/, 2));
  const below = (parent) =>
    all.filter(([, ppid]) => ppid === parent).flatMap(([each]) => [each, ...below(each)]);
  const tree = [pid, ...below(`${pid}`).map(Number)];
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const each of tree) end(each, signal);
}
