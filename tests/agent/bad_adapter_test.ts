/** An adapter that says what it should not. */
import assert from "node:assert/strict";
import { answerPrompt, liveSession, PERMISSION, sessionsOf } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const WRONG = [
  ["session/about", { title: 7 }, "title"],
  ["session/about", { attended: {} }, "attended"],
  ["turn/start", { typed: "Hello" }, "id"],
  ["turn/end", { id: "1", outcome: "cut_off", words: "" }, "outcome"],
  ["session/about", { cwd: ["/"] }, "cwd"],
  ["session/about", { cwd: "/x".repeat(3_000) }, "cwd"],
  ["session/about", { steers: "yes" }, "steers"],
  ["session/about", { tmux: { pane: 1 } }, "tmux.server"],
  ["session/about", { session: "s".repeat(501) }, "session"],
  ["session/event", { event: "asleep" }, "event"],
  ["dialog/open", { key: "a", kind: "riddle" }, "kind"],
  ["dialog/open", { key: "b", kind: "question", questions: [null] }, "questions.0"],
  ["dialog/open", { key: "c", kind: "question", questions: [{ prompt: "Which?" }] }, "questions.0.choices"],
  ["dialog/open", { key: "d", ...PERMISSION, notes: "Careful" }, "notes"],
  ["dialog/open", PERMISSION, "key"],
  ["dialog/close", { key: null }, "key"],
];

scenario("a wrong message from an adapter is logged, and its session carries on", async (box) => {
  const host = await liveSession(box, "s/1", { about: { title: "Kept" } });
  for (const [method, params] of WRONG) await host.notify(method, params);
  await host.notify("session/unheard_of", {});
  const logged = () => [...host.shim.stderr.matchAll(/passed over an adapter's (\S+): (\S+):/g)];
  await until(() => logged().length === WRONG.length, "a line in the log for each");
  assert.deepEqual(
    logged().map((match) => match.slice(1)),
    WRONG.map(([method, , field]) => [method, field]),
  );

  const answering = answerPrompt(box, await host.raise(), { selected: ["Allow"] });
  await host.next("dialog/answer", "taken");
  assert.equal((await answering).confirmed, true);
  assert.deepEqual((await sessionsOf(box)).map(({ title }) => title), ["Kept"]);
});

scenario("null counts as left out, and a long reason to only show a dialog is shortened", async (box) => {
  const host = await liveSession(box, "s/1", { about: { title: "Kept" } });
  await host.notify("session/about", { title: null, cwd: null, tmux: null, attended: null });
  await host.endTurn({ words: "Done", error: null, resetsAt: "Not a time" });
  assert.equal((await host.listed(({ last_words }) => last_words === "Done")).title, "Kept");
  await host.raise({ ...PERMISSION, notes: null, questions: null });
  await host.raise({ ...PERMISSION, onlyShown: "It cannot be read. ".repeat(100) });
  const { thread_id } = await host.ask("Still there?");
  await box.reply(thread_id, "Yes");
  assert.match((await host.next("wake/put", "delivered")).text, /Yes/);
});
