/** What is particular to one host. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { end } from "../support/processes.ts";
import { QUEUE } from "../support/questions.ts";
import { until } from "../support/waiting.ts";
import { copilot, copilotEnv } from "./copilot.ts";
import { claude, codex, codexDaemon, opencode1, opencode2, pi } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { adapterFile, hostScenario } from "./stage.ts";

hostScenario(opencode1, "a session in plan mode is still in it after a wake", async (stage) => {
  const host = await stage.open();
  await stage.model.woken(await stage.box.reply(await stage.ask(host, { agent: "plan" }), "Go on"));
  const messages = await host.api(`/session/${host.session}/message`);
  assert.deepEqual(messages.filter(({ info }) => info.role === "user").map(({ info }) => info.agent), [
    "plan",
    "plan",
  ]);
});

hostScenario(opencode2, "a session in plan mode is still in it after a wake", async (stage) => {
  const host = await stage.open();
  await host.api(`/api/session/${host.session}/agent`, { agent: "plan" });
  await stage.model.woken(await stage.box.reply(await stage.ask(host), "Go on"));
  assert.equal((await host.api(`/api/session/${host.session}`)).data.agent, "plan");
});

for (
  const [driver, tool, which] of [[opencode1, "task", "subagent_type"], [opencode2, "subagent", "agent"]]
) {
  hostScenario(driver, "a subagent's question wakes its root session", async (stage) => {
    const { box, model } = stage;
    const host = await stage.open();
    const prompt = callWords("send_message", { body: QUEUE });
    await stage.call(host, tool, { description: "Ask", prompt, [which]: "general" });
    const [row] = await box.rows();
    assert.equal(row.author.session, host.session);
    await model.woken(await box.reply(row.thread_id, "To the root"));
  });
}

hostScenario(claude, "a dropped submit leaves the reply pending", async (stage) => {
  const { box, model } = stage;
  const [block, dropped] = [join(box.root, "block"), join(box.root, "dropped")];
  const command = `if [ -e '${block}' ]; then echo x >> '${dropped}'; exit 2; fi`;
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] };
  write(join(box.home, ".claude", "settings.json"), JSON.stringify({ hooks }));
  const host = await stage.open();
  const thread = await stage.ask(host);
  write(block, "");
  const reply = await box.reply(thread, "Later");
  await until(() => read(dropped));
  await until(() =>
    [...Deno.readDirSync(join(box.dir, "claims"))].some(({ name }) =>
      read(join(box.dir, "claims", name)) === "0"
    )
  );
  assert.deepEqual([await box.deliveries(thread), model.wakes(reply)], [["turn"], []]);
  Deno.removeSync(block);
  await stage.settle(host);
  await model.woken(reply);
  await box.untilDeliveries(thread, "delivered");
  assert.deepEqual([model.wakes(reply), read(dropped)], [["A"], "x\n"]);
});

hostScenario(codex, "a reply too long for Codex is pointed to", async (stage) => {
  const reply = await stage.box.reply(await stage.ask(await stage.open()), "x".repeat(2 ** 20 - 100));
  await stage.model.sees(`read_thread with message_id \\"${reply.message_id}`);
});

for (const driver of [pi, opencode1, opencode2, claude]) {
  hostScenario(driver, "a program that has been removed does not break the host", async (stage) => {
    const { box } = stage;
    const path = adapterFile(box, driver);
    write(path, read(path).replace('"command":["', "$&/gone"));
    await stage.settle(await stage.open());
    assert.match((await box.run(["status"])).stdout, /points at \/gone.* has moved/);
  });
}

hostScenario(claude, "an unanswered wait ends as waiting, before the host gives up on it", async (stage) => {
  const host = await stage.open();
  const { text } = await stage.call(host, "wait_for_reply", { thread_id: await stage.ask(host) });
  assert.match(text, /No reply yet/);
});

for (const driver of [codex, codexDaemon]) {
  hostScenario(driver, "a subagent's question wakes its root session", async (stage) => {
    const { box, model } = stage;
    await box.start();
    const host = await stage.open();
    await stage.call(host, "spawn_agent", {
      task_name: "ask",
      fork_turns: "none",
      message: callWords("send_message", { body: QUEUE }),
    });
    const row = await until(async () => (await box.rows())[0]);
    await model.woken(await box.reply(row.thread_id, "To the root"));
    await host.tty.shows("To the root");
  });
}

hostScenario(codex, "its first request has the tools, though the Inbox does not answer", async (stage) => {
  const { pid } = (await stage.box.start()).registry;
  end(pid, "SIGSTOP");
  stage.box.defer(() => end(pid, "SIGCONT"));
  await stage.settle(await stage.open());
  assert.match(JSON.stringify(stage.model.requests[0].tools), /They read it cold/);
});

hostScenario(codex, "a session whose worktree was removed is still woken", async (stage) => {
  const { box, model } = stage;
  const [main, linked] = [box.project, join(box.root, "linked")];
  box.git(main, "commit", "-q", "--allow-empty", "-m", "start");
  box.git(main, "worktree", "add", "-q", linked);
  box.project = linked;
  const host = await stage.open();
  box.project = main;
  const thread = await stage.ask(host);
  box.git(main, "worktree", "remove", linked);
  await model.woken(await box.reply(thread, "Still there?"));
});

const ODD_VARIABLES = [
  [
    pi,
    (box) => ({
      PI_CODING_AGENT_DIR: "~/.pi/agent",
      NODE_OPTIONS: `-r ${write(join(box.root, "preload.cjs"), "require('os').hostname()")}`,
    }),
  ],
  ...[opencode1, opencode2].map((
    driver,
  ) => [driver, (box) => ({ OPENCODE_CONFIG_DIR: join(box.home, "elsewhere") })]),
];

for (const [driver, variables] of ODD_VARIABLES) {
  hostScenario(
    driver,
    "it has the tools where its variables move its folder or preload a script",
    async (stage) => {
      await stage.ask(await stage.open());
    },
    {
      before(box) {
        Object.assign(box.env, variables(box));
        // As npm's launcher does. Only the host gets the preload.
        box.command = ["env", "NODE_OPTIONS=", ...box.command];
      },
    },
  );
}

hostScenario(copilot, "a one-shot run has the tools, and is told to wait", async ({ box, model }) => {
  const prompt = callWords("send_message", { body: QUEUE });
  const { code, stderr } = await box.exec([PROGRAMS.copilot, "--allow-all-tools", "-p", prompt], {
    env: copilotEnv(box, model, "A"),
  }).finish();
  assert.equal(code, 0, stderr);
  assert.match((await model.sees("Sent msg_")).text, /A one-shot run exits/);
});
