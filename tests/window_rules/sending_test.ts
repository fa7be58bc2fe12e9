/** The window's state against a real Inbox, with no browser: the guard, who gets the words, and unsent copies. */
import assert from "node:assert/strict";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** Deno's own would be a file that outlasts the test. Its methods are inherited, so that only items are keys. */
const storage = Object.create({
  getItem: (name) => storage[name] ?? null,
  setItem: (name, value) => storage[name] = value,
  removeItem: (name) => delete storage[name],
});
Object.defineProperty(globalThis, "localStorage", { value: storage });

const { key } = await import("../../window/state/connection/api.ts");
const { OpenThread } = await import("../../window/state/threads/open_thread.ts");
const { senderOf } = await import("../../window/state/threads/sender.ts");

async function open(box, { thread_id }) {
  const fetch = globalThis.fetch;
  globalThis.fetch = (url, init) => fetch(new URL(url, box.registry.url), init);
  key.value = box.key;
  const opened = new OpenThread(thread_id, null);
  await opened.refresh();
  const { editor } = opened.reading.value;
  box.defer(async () => {
    await editor.unsent.flush();
    globalThis.fetch = fetch;
  });
  const sender = senderOf(editor);
  return { opened, editor, sender, ready: () => until(() => !sender.guard.isFresh.value) };
}

scenario("Send is held for a moment after an arrival, and not after the person's own pick", async (box) => {
  const agent = await box.agent();
  const asked = await agent.send(QUEUE);
  const { opened, editor, sender, ready } = await open(box, asked);
  editor.unsent.type(editor.questions.value[0], "2");
  assert.equal(sender.guard.refusal, null);
  await agent.send("One more thing", { reply_to: asked.message_id });
  await opened.refresh();
  assert.equal(await sender.send(), false);
  await ready();
  assert.equal(await sender.send(), true);
});

scenario("no Send passes a stop, and accepting one does not accept the next", async (box) => {
  const agent = await box.agent();
  let last = await agent.send(ask("Drop staging?"));
  const { opened, editor, sender, ready } = await open(box, last);
  editor.unsent.write({ text: "Yes" });
  for (const prompt of ["Drop testing?", "Drop production?"]) {
    last = await agent.send(ask(prompt), { reply_to: last.message_id, supersedes: [last.message_id] });
    await opened.refresh();
    sender.guard.accept();
    await ready();
    assert.deepEqual([await sender.send(), await sender.send()], [false, false]);
    sender.guard.accept();
  }
  assert.equal(await sender.send(), true);
});

scenario("words are for whoever is being answered, and stay so once begun", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const asked = await a.send(QUEUE);
  await b.send(ask("Ship?"), { reply_to: asked.message_id });
  const { editor, editor: { unsent, questions } } = await open(box, asked);
  const readers = () => editor.readersOf(...editor.targets.value).map(({ name }) => name).join();
  assert.equal(readers(), "B");
  unsent.type(questions.value[0], "1");
  assert.equal(readers(), "A");
  unsent.write({ text: "thanks" });
  unsent.type(questions.value[1], "1");
  assert.equal(readers(), "A");
});
