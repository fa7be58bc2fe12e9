/** Answering a host's own prompts, through a real shim with a scripted adapter. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { read } from "../support/files.ts";
import { answerPrompt, liveSession, PERMISSION } from "../support/live_session.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const ALLOW = { selected: ["Allow"] };
const QUESTIONS = {
  kind: "question",
  questions: [
    { prompt: "Regions?", multi: true, choices: [{ label: "EU" }, { label: "US", description: "dearer" }] },
    { prompt: "Name?", choices: [] },
  ],
};

scenario(
  "an answer reaches its dialog once, and a late one never settles an identical later dialog",
  async (box) => {
    const host = await liveSession(box);
    const first = await host.raise();
    const both = Promise.all(
      [0, 1].map(() => answerPrompt(box, first, { selected: ["Deny"], note: "Keep it" })),
    );
    const { expires, ...handed } = await host.next("dialog/answer", "taken");
    assert.deepEqual(handed, { key: first.key, answer: { allow: false, reason: "Keep it" } });
    assert.ok(expires <= Date.now() + 5_000);
    assert.deepEqual((await both).map(({ code, confirmed }) => code ?? confirmed).sort(), [
      "prompt_gone",
      true,
    ]);

    const second = await host.raise();
    await host.notify("dialog/close", { key: second.key });
    const third = await host.raise();
    for (const late of [first, second]) {
      assert.equal(
        (await answerPrompt(box, late, ALLOW)).code,
        "prompt_gone",
      );
    }
    assert.equal(host.requests().length, 1);

    const silent = answerPrompt(box, third, ALLOW);
    await host.next("dialog/answer", "unconfirmed");
    assert.partialDeepStrictEqual(await silent, { ok: true, confirmed: false });
    await host.listed(({ prompts }) => /not confirmed/.test(prompts[0].only_shown));
  },
);

scenario("an answer has to settle the whole dialog, in its own terms", async (box) => {
  const host = await liveSession(box);
  const [permission, question] = [await host.raise(), await host.raise(QUESTIONS)];
  for (
    const [prompt, ...answers] of [
      [permission],
      [permission, { other: "yes" }],
      [permission, { note: "yes" }],
      [permission, { ...ALLOW, note: "but only in /tmp" }],
      [question, { selected: ["EU"] }],
      [question, { selected: ["EU"] }, { skipped: true }],
    ]
  ) assert.equal((await answerPrompt(box, prompt, ...answers)).status, 422, JSON.stringify(answers));
  const answering = answerPrompt(box, question, { selected: ["US"], other: "Mars" }, {
    text: "x",
    note: "y",
  });
  assert.deepEqual((await host.next("dialog/answer", "taken")).answer, {
    answers: [{ selected: ["US"], typed: "Mars" }, { selected: [], typed: "x", note: "y" }],
  });
  assert.equal((await answering).ok, true);
});

scenario("the agents' token answers no prompt, nor does anybody one that is only shown", async (box) => {
  const host = await liveSession(box);
  const prompt = await host.raise();
  const { url, token } = box.registry;
  for (const [path, method] of [[`prompts/${prompt.id}/answer`, "POST"], ["sessions", "GET"]]) {
    const response = await fetch(`${url}/api/inbox/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
    });
    assert.equal((await response.json()).code, "unauthorized");
  }
  const shown = [
    await (await liveSession(box, "watched", { prompts: "watch" })).raise(),
    await (await liveSession(box, "connected earlier", { prompts: null })).raise(),
    await host.raise({ ...QUESTIONS, onlyShown: "It is secret." }),
    await host.raise({ ...PERMISSION, detail: "x".repeat(2 ** 20) }),
  ];
  for (const each of shown) {
    assert.deepEqual([each.answerable, (await answerPrompt(box, each, ALLOW)).code], [
      false,
      "prompt_not_answerable",
    ]);
  }
  assert.deepEqual(host.requests(), []);
});

scenario(
  "connect switches answering on and says so, and keeps --watch-only until told otherwise",
  async (box) => {
    const mode = () =>
      /"INBOX_PROMPTS":"(\w+)"/.exec(read(join(box.home, ".config/opencode/plugins/inbox.js")))[1];
    for (
      const [flags, expected] of [[[], "answer"], [["--watch-only"], "watch"], [[], "watch"], [[
        "--answer-prompts",
      ], "answer"]]
    ) {
      const { stderr } = await box.run(["connect", "opencode", ...flags]);
      assert.equal(mode(), expected);
      assert.match(
        stderr,
        expected === "answer" ? /Inbox can answer its question and permission prompts/ : /Inbox only shows/,
      );
    }
  },
);

scenario("a prompt outlasts a restart, and never reaches the data folder", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn("I will log in.");
  const prompt = await host.raise({ ...PERMISSION, detail: "login hunter2" });
  await box.killServer();
  await box.start();
  await host.listed(({ prompts }) => prompts[0]?.id === prompt.id);
  const answering = answerPrompt(box, prompt, { selected: ["Deny"], note: "hunter2" });
  await host.next("dialog/answer", "taken");
  assert.equal((await answering).ok, true);
  assert.deepEqual(box.holding("hunter2"), []);
});

scenario("a shim that was paused drops the answer that the person was told is not confirmed", async (box) => {
  const host = await liveSession(box);
  const prompt = await host.raise();
  host.shim.kill("SIGSTOP");
  assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_gone");
  host.shim.kill("SIGCONT");
  await host.raise();
  assert.deepEqual(host.requests(), []);
}, { ignore: !POSIX });

scenario("a dialog past the limit shows when an earlier one closes", async (box) => {
  const host = await liveSession(box);
  for (let i = 0; i <= LIMITS.dialogs; i++) {
    await host.notify("dialog/open", { ...PERMISSION, key: `${i}`, detail: `Step ${i}` });
  }
  await host.notify("dialog/close", { key: "0" });
  await host.listed(({ prompts }) => prompts.some(({ detail }) => detail === `Step ${LIMITS.dialogs}`));
});

scenario(
  "`inbox answer` takes a prompt first, shows it whole, and Enter alone allows nothing",
  async (box) => {
    const host = await liveSession(box);
    await host.ask("A thread");
    await host.raise({ ...PERMISSION, detail: "echo \u202eevil \x1b[2J" });
    const prompt = `${"There are three candidates. ".repeat(8)}\nBackups go too. Which?`;
    await host.raise({
      kind: "question",
      questions: [{ prompt, choices: [{ label: "Delete __init__.py" }] }],
    });
    const tty = await terminal(box, [...box.command, "answer"]);
    await tty.shows("echo ⟨U+202E⟩evil ⟨U+001B⟩[2J");
    await tty.shows("● Leave it for later");
    await tty.keys("Down", "Enter");
    await tty.shows("Why?");
    await tty.keys("Too risky", "Enter");
    assert.deepEqual((await host.next("dialog/answer", "taken")).answer, {
      allow: false,
      reason: "Too risky",
    });
    await tty.shows("Pi took your answer.");
    await tty.shows("Backups go too");
    await tty.shows("Delete __init__.py");
    await tty.keys("Enter");
    await host.next("dialog/answer", "taken");
    await tty.shows("A thread");
  },
  { ignore: !POSIX },
);
