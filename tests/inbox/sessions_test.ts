/** Live sessions and their prompts, through a real shim with a scripted adapter. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { TOOLS_ONLY } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { answerPrompt, liveSession, PERMISSION, sessionsOf } from "../support/live_session.ts";
import { ask, POSIX, read, ROOT, scenario, until } from "../support/sandbox.ts";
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
  "sessions are listed from their start, those that need the person first, and leave with their process",
  async (box) => {
    const generic = await box.agent();
    const [idle, asking, blocked] = [
      await liveSession(box, "idle", { about: { title: "Tidy\nup" } }),
      await liveSession(box, "asking"),
      await liveSession(box, "blocked"),
    ];
    await idle.finishTurn("Is it done? It is.");
    await asking.finishTurn("Built.\n\n**Shall I deploy?**");
    await blocked.raise();
    await until(async () => (await sessionsOf(box)).length === 4);
    const { sessions } = JSON.parse(await box.ok(["agents", "--json"]));
    assert.deepEqual(sessions.map(({ state, asks }) => [state, asks]), [["blocked", false], ["idle", true], [
      "idle",
      false,
    ], ["unknown", false]]);
    assert.partialDeepStrictEqual(sessions[2], {
      host: "pi",
      title: "Tidy up",
      project: { name: "shop" },
      branch: "main",
      wakes: true,
    });
    assert.match(
      await box.ok(["agents"]),
      /blocked, now\n {2}Run this command\? rm -rf build\n.*asks you, now\n {2}Shall I deploy\?/,
    );
    assert.match(
      await box.ok(["list"]),
      /^Stopped on you \(1\)\n {2}prompt +Run this.*\n\nWaiting on you \(1\)\n {2}turn +Shall I deploy/,
    );
    assert.equal(JSON.parse(await box.ok(["list", "--json"])).sessions.length, 4);

    await generic.send("Hello", { agent_session: "named" });
    await idle.call("send_message", { body: "Hi" });
    assert.deepEqual((await box.rows()).map(({ session_title }) => session_title), ["Tidy up", undefined]);
    blocked.shim.kill();
    await until(async () =>
      `${(await sessionsOf(box)).map(({ session }) => session)}` === "asking,idle,named"
    );
  },
);

scenario(
  "an answer reaches its dialog once, and a late one never settles an identical later dialog",
  async (box) => {
    const host = await liveSession(box);
    const first = await host.raise();
    const both = Promise.all(
      [0, 1].map(() => answerPrompt(box, first, { selected: ["Deny"], note: "Keep it" })),
    );
    assert.deepEqual(await host.next("dialog/answer", "taken"), {
      key: first.key,
      answer: { allow: false, reason: "Keep it" },
    });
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

scenario("a prompt outlasts a restart, and neither it nor last words reach the data folder", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn("hunter2?");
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

scenario("a turn that ends in a question waits until a reply, typing there or a dismissal", async (box) => {
  const host = await liveSession(box);
  const ways = [
    () => box.api(`sessions/${host.id}/dismiss`, {}),
    () => host.tell("input"),
    () => box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Yes" }),
  ];
  for (const [i, settle] of ways.entries()) {
    assert.equal((await host.finishTurn(`Go on with ${i}?`)).asks, true);
    await settle();
    await host.listed(({ asks }) => !asks);
  }
});

scenario("a dialog past the limit shows when an earlier one closes", async (box) => {
  const host = await liveSession(box);
  for (let i = 0; i <= LIMITS.dialogs; i++) {
    await host.notify("dialog/open", { ...PERMISSION, key: `${i}`, detail: `Step ${i}` });
  }
  await host.notify("dialog/close", { key: "0" });
  await host.listed(({ prompts }) => prompts.some(({ detail }) => detail === `Step ${LIMITS.dialogs}`));
});

scenario("what was meant for one finished turn does not settle the next", async (box) => {
  const host = await liveSession(box);
  const reply = (known_since) =>
    box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Yes", known_since });
  const first = await host.finishTurn("Run the tests?");
  const second = await host.finishTurn("Drop the database?");
  assert.equal((await reply(first.since)).code, "session_changed");
  const dismissal = await box.api(`sessions/${host.id}/dismiss`, { known_since: first.since });
  assert.deepEqual([dismissal.code, (await host.listed()).asks], ["session_changed", true]);

  const sent = await reply(second.since);
  await host.next("wake/put", "delivered");
  await host.finishTurn("Dropped.");
  assert.equal(
    (await reply(second.since)).reply.message_id,
    sent.reply.message_id,
    "a retry is no new reply",
  );
});

scenario("a thread says that the person typed in its session while its question was open", async (box) => {
  const host = await liveSession(box);
  await host.tell("input");
  const { thread_id } = await host.ask("Queue");
  assert.equal((await box.thread(thread_id)).typed_at, undefined);
  await host.tell("input");
  await until(async () => (await box.thread(thread_id)).typed_at);
});

scenario(
  "the person writes first, once, and Send now goes into a running turn where Send waits",
  async (box) => {
    const host = await liveSession(box);
    await host.tell("busy");
    await host.raise();
    const { sha256 } = await box.upload("log");
    const write = (more) =>
      box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Look at this", ...more });
    const attachments = [{ sha256, name: "run.log" }];
    const [{ reply }, again] = [await write({ attachments }), await write({ attachments })];
    assert.equal(again.reply.message_id, reply.message_id);
    assert.partialDeepStrictEqual(reply.deliveries, [{ status: "turn", blocked: true }]);
    const { subject, messages } = await box.thread(reply.thread_id);
    assert.deepEqual([subject, messages.map(({ message_id }) => message_id)], ["Look at this", [
      reply.message_id,
    ]]);
    assert.deepEqual(
      [(await write({ idempotency_key: "e", words: " " })).status, (await box.rows()).length],
      [422, 1],
    );
    assert.deepEqual(host.requests(), []);

    await write({ idempotency_key: "stop", words: "STOP", now: true });
    const { text, now } = await host.next("wake/put", "delivered");
    assert.deepEqual([now, /Look at this.*Attached: run\.log.*STOP/s.test(text)], [true, true]);
    await box.untilDeliveries(reply.thread_id, "delivered");
    await host.call("send_message", { body: ask("Which part?"), reply_to: reply.message_id });
    assert.equal((await host.call("read_thread", { thread_id: reply.thread_id })).thread.messages.length, 2);
    assert.equal(
      (await box.api("sessions/unknown/message", { idempotency_key: "k", words: "x" })).code,
      "session_not_found",
    );
  },
);

scenario(
  "a reply to a session that has gone offers its resume command, and can go to another",
  async (box) => {
    const [gone, other] = [await liveSession(box, "it's 1"), await liveSession(box, "other")];
    const { thread_id } = await gone.ask("Queue");
    await gone.tell("busy");
    const { message_id } = await box.reply(thread_id, "SQS");
    const resend = () => box.api(`messages/${message_id}/resend`, { to: other.id });
    assert.equal((await resend()).status, 422);
    await gone.tell("end");
    await box.untilDeliveries(thread_id, "gone");
    assert.equal(
      (await box.thread(thread_id)).messages[1].deliveries[0].resume,
      `cd ${box.project} && pi --session 'it'\\''s 1'`,
    );
    await resend();
    assert.match((await other.next("wake/put", "delivered")).text, /SQS$/);
  },
  { ignore: !POSIX },
);

scenario(
  "only what has waited for 15 s notifies, without its text, and finished turns have their own switch",
  async (box) => {
    const [quick, turn, slow] = await Promise.all(
      ["quick", "turn", "slow"].map((name) => liveSession(box, name, { about: { title: name } })),
    );
    await box.api("settings", { finished_turn_notifications: false });
    await quick.notify("dialog/close", { key: (await quick.raise()).key });
    await turn.finishTurn("Deploy?");
    const { at } = await slow.raise();
    await until(() => box.recorded("notified").length, "a notification", 60_000);
    assert.ok(Date.now() - Date.parse(at) >= 15_000);
    assert.deepEqual(box.recorded("notified").slice(-2), [
      "Pi: slow in shop",
      "Stopped at a permission prompt",
    ]);
    assert.equal((await box.api("settings")).desktop_notifications, true);
  },
  { ignore: !POSIX },
);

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

scenario("a jump brings the session's own tmux pane to the front", async (box) => {
  const tmux = async (socket, ...args) =>
    (await box.exec(["tmux", "-f", "/dev/null", "-S", socket, ...args]).finish()).stdout.trim();
  const socket = join(box.root, "a,b");
  const pane = await tmux(socket, "new-session", "-d", "-P", "-F", "#{pane_id}", "sh");
  box.defer(() => tmux(socket, "kill-server"));
  await tmux(socket, "new-window", "sh");
  const viewer = await terminal(box, ["env", "-u", "TMUX", "tmux", "-S", socket, "attach"]);
  await viewer.shows("1:sh*");
  const host = await liveSession(box, "s", { about: { tmux: { server: `${socket},123,0`, pane } } });
  assert.equal((await box.api(`sessions/${host.id}/jump`, {})).ok, true);
  await viewer.shows("0:sh*");
  assert.equal((await box.api(`sessions/${(await liveSession(box, "t")).id}/jump`, {})).status, 404);
}, { ignore: !POSIX });

Deno.test("the manual's table of abilities follows the descriptors", () => {
  const rows = read(join(ROOT, "docs", "prompts.md")).split("\n").map((line) =>
    line.split("|").map((cell) => cell.trim()).join("|")
  );
  for (
    const { title, abilities: { prompts, steers, condition, resume } } of HOSTS.filter(({ abilities }) =>
      abilities !== TOOLS_ONLY
    )
  ) {
    const cells = [
      [title, condition].filter(Boolean).join(", "),
      ...["question", "permission", "plan"].map((kind) => prompts[kind] ?? ""),
      steers ? "yes" : "",
      `\`${resume.join(" ")} ID\``,
    ];
    assert.ok(rows.includes(`|${cells.join("|")}|`), `${cells}`);
  }
});
