/** The notifier's rules, one by one, in virtual time. */
import assert from "node:assert/strict";
import { newsOfRow } from "../../core/attention/text.ts";
import { WAIT_KINDS } from "../../core/attention/wire.ts";
import { Machine, Window, World } from "../support/attention_world.ts";

/** `after` gives what is shown in so many seconds. */
function rule(name, body) {
  Deno.test(name, async () => {
    const world = new World();
    const after = async (seconds) => (await world.pass(seconds * 1000), world.news());
    await body({ world, machine: new Machine(world), after });
  });
}

rule(
  "a question is told at once, a prompt or failure after 15 s, a turn after 60",
  async ({ machine, after }) => {
    new Window(machine, "browser");
    for (const kind of ["question", "prompt", "failure", "turn"]) machine.raise(kind);
    assert.deepEqual(await after(2), ["desktop: question"]);
    assert.deepEqual(await after(12.9), []);
    assert.deepEqual(await after(2), ["desktop: prompt (and 1 more)"]);
    assert.deepEqual(await after(43), []);
    assert.deepEqual(await after(2), ["desktop: turn"]);
    assert.deepEqual(await after(3_600), []);
  },
);

rule(
  "finished turns have their own switch, and what was off is not told later",
  async ({ machine, after }) => {
    machine.notifier.setCommand(120);
    machine.settings.finished_turn_notifications = false;
    for (const kind of ["turn", "failure"]) machine.raise(kind);
    assert.deepEqual(await after(200), ["desktop: failure", "command: failure"]);
    machine.settings.desktop_notifications = false;
    machine.raise("question");
    assert.deepEqual(await after(200), ["command: question"]);
    machine.settings = { desktop_notifications: true, finished_turn_notifications: true };
    machine.restart();
    assert.deepEqual(await after(200), []);
  },
);

rule("a turn and the message that it left are told as one", async ({ machine, after }) => {
  const { id, answer } = machine.raise("turn");
  answer();
  machine.raise("question", id);
  machine.raise("turn", id);
  assert.deepEqual(await after(200), ["desktop: question"]);
});

rule("a burst is one notification with a true count", async ({ world, machine, after }) => {
  const far = new Machine(world, "devbox");
  machine.join(far);
  machine.notifier.setCommand(60);
  for (let i = 0; i < 1_200; i++) far.raise("message");
  for (let i = 0; i < 80; i++) machine.raise("question"), await world.pass(50);
  const count = "question (and 1279 more)";
  assert.deepEqual(await after(600), [`desktop: ${count}`, `command: ${count}`]);
});

rule("an agent that keeps writing puts nothing off, and is told once in 10 s", async ({ machine, after }) => {
  machine.notifier.setCommand(20);
  const news = [];
  for (let i = 0; i < 50; i++) machine.raise("message", "chatty"), news.push(...await after(0.5));
  assert.deepEqual(news.toSorted(), ["command: message", ...Array(3).fill("desktop: message")]);
});

rule("the outlet is a browser, else the desktop, else a phone's tab", async ({ machine, after }) => {
  const [first, second] = [1, 2, 3].map((i) => new Window(machine, `tab ${i}`, { notifies: i < 3 }));
  new Window(machine, "phone", { notifies: true });
  const outlet = async () => (machine.raise("question"), `${await after(30)}`.replace(": question", ""));
  assert.equal(await outlet(), "tab 2");
  second.kill();
  assert.equal(await outlet(), "tab 1");
  first.broken = "Refused.";
  assert.equal(await outlet(), "desktop");
  machine.broken.desktop = "No daemon.";
  assert.equal(await outlet(), "phone");
  assert.equal(machine.notifier.failures.desktop, null);
});

rule("what no outlet could show is told once a browser can", async ({ machine, after }) => {
  machine.broken.desktop = "No daemon.";
  machine.raise("question");
  assert.deepEqual([await after(3_600), machine.notifier.failures.desktop], [[], "No daemon."]);
  new Window(machine, "browser", { notifies: true });
  assert.deepEqual([await after(2), machine.notifier.failures.desktop], [["browser: question"], null]);
});

rule("a prompt that is looked at is told 15 s after the look ends", async ({ machine, after }) => {
  const [window, { thread }] = [new Window(machine, "browser"), machine.raise("prompt")];
  window.lookAt(thread);
  assert.deepEqual(await after(600), []);
  window.lookAt("another");
  assert.deepEqual([await after(14), await after(3)], [[], ["desktop: prompt"]]);

  window.lookAt(machine.raise("prompt").thread);
  window.kill();
  assert.deepEqual(await after(45), ["desktop: prompt"], "a tab that died looks at nothing");
});

rule("a command that fails is tried three more times, and then rests", async ({ machine, after }) => {
  const { notifier, tries } = machine;
  machine.settings.desktop_notifications = false;
  machine.broken.command = "No route.";
  notifier.setCommand(0);
  machine.raise("question");
  await after(5);
  assert.deepEqual([tries.command, notifier.failures.command], [1, "No route."]);
  machine.broken = {};
  assert.deepEqual([await after(3_600), notifier.failures.command], [["command: question"], null]);

  machine.broken.command = "No route.";
  machine.raise("prompt");
  await after(3_600);
  assert.equal(tries.command, 2 + 4);
  machine.broken = {};
  await notifier.test("command", { body: "test" });
  assert.deepEqual(await after(2), ["command: test", "command: prompt"]);
});

rule(
  "a joined Inbox tells only while its link is down, and neither repeats",
  async ({ world, machine, after }) => {
    const far = new Machine(world, "devbox");
    machine.join(far);
    far.raise("question");
    assert.deepEqual(await after(30), ["desktop: question"]);
    far.raise("prompt");
    await after(5);
    machine.cut();
    assert.deepEqual(await after(30), ["devbox:desktop: prompt"]);
    far.restart();
    assert.deepEqual(await after(30), []);
    machine.join(far);
    assert.deepEqual(await after(600), []);
  },
);

rule(
  "a link that drops while its wait is being told does not repeat it",
  async ({ world, machine, after }) => {
    const far = new Machine(world, "devbox");
    machine.join(far);
    new Window(machine, "slow", { notifies: true }).kill();
    far.raise("question");
    await after(2);
    machine.cut();
    machine.join(far);
    assert.deepEqual(await after(600), ["desktop: question"]);
  },
);

rule("a fault is logged, and the wait is still told", async ({ machine, after }) => {
  const { settings } = machine;
  machine.settings = null;
  machine.raise("question");
  assert.deepEqual([await after(2), machine.faults.length], [[], 1]);
  machine.settings = settings;
  assert.deepEqual(await after(15), ["desktop: question"]);
});

Deno.test("a notification holds nothing that was typed or said in a conversation", () => {
  const row = {
    kind: "conversation",
    subject: "hunter2",
    last_line: "hunter2",
    prompts: [{ id: "p", kind: "permission", title: "hunter2" }],
    turn: { outcome: "failed", error: "hunter2" },
    author: { name: "Pi" },
    project: { name: "shop" },
  };
  for (const kind of WAIT_KINDS) {
    assert.doesNotMatch(JSON.stringify(newsOfRow({ kind, key: "p" }, row)), /hunter2/);
  }
});
