/** A real host on another machine, behind a real sshd or in another network namespace. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, radio, sees } from "../support/browser.ts";
import { write } from "../support/files.ts";
import { pipeInto } from "../support/machines.ts";
import { end } from "../support/processes.ts";
import { QUEUE } from "../support/questions.ts";
import { Sandbox } from "../support/sandbox.ts";
import { sshd } from "../support/sshd.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { typeInto } from "./claude_terminal.ts";
import { claude, claudeEnv } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { runs } from "./person.ts";
import { hostScenario } from "./stage.ts";

function nearOf(far) {
  const near = new Sandbox();
  far.defer(() => near[Symbol.asyncDispose]());
  return near;
}

/** `enter` is the command that leads into the far machine's network. */
async function answerBoth({ box: far, model }, near, enter = []) {
  const page = await (await browse(near)).tab();
  const tty = await terminal(far, [...enter, PROGRAMS.claude, "--permission-mode", "default"], {
    env: claudeEnv(far, model, "A"),
  });
  const idle = () => page.locator(".agents .presence:is(.idle, .asks)").waitFor();
  await idle();
  await tty.shows("❯");
  await typeInto(tty, callWords("send_message", { body: QUEUE }));
  await page.locator(".row", { hasText: /Which queue\?.*devbox:shop/ }).click();
  await radio(page, "SQS").check();
  await button(page, "Send").click();
  await model.sees("Answer: SQS");
  await idle();

  await typeInto(tty, callWords("Bash", { command: "echo x >> runs", description: "Count a run" }));
  await page.locator(".row", { hasText: "echo x >> runs" }).click();
  await radio(page, "Allow").check();
  await button(page, "Send").click();
  await sees(page, "took your answer");
  await idle();
  await typeInto(tty, "One more turn");
  await model.sees("One more turn");
  const { thread_id } = (await near.rows("machines=true")).find(({ kind }) => kind === "messages");
  const { thread } = await near.api(`machines/devbox/threads/${thread_id}`);
  assert.deepEqual([model.wakes(thread.messages.at(-1)), runs(far)], [["A"], 1]);
  assert.deepEqual(near.problems, []);
}

hostScenario(
  claude,
  "a question and a permission are answered from another machine, over ssh",
  async (stage) => {
    const near = nearOf(stage.box);
    await sshd(near, stage.box);
    write(join(stage.box.home, ".bashrc"), "printf 'Welcome to devbox'\n");
    await near.ok(["machine", "add", "devbox"]);
    await answerBoth(stage, near);
  },
);

/** Passes connections on, from the first address to the second. */
const RELAY = `const net = await import("node:net");
const [from, to] = JSON.parse(Deno.args[0]);
net.createServer((a) => a.on("error", () => {}).pipe(net.connect(to).on("error", () => a.destroy())).pipe(a))
  .listen(from, () => console.log("ready"));`;

hostScenario(claude, "the same works through a plain pipe into another network namespace", async (stage) => {
  const { box: far, model } = stage;
  const [tcp, socket] = [{ host: "127.0.0.1", port: Number(new URL(model.url("A")).port) }, {
    path: join(far.root, "model"),
  }];
  const relay = (...ends) => [Deno.execPath(), "eval", RELAY, JSON.stringify(ends)];
  const outside = far.exec(relay(socket, tcp));
  const inside = far.exec([
    "unshare",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
    ...relay(tcp, socket),
  ]);
  await until(() => outside.stdout && inside.stdout, "the way to the model");
  far.defer(() => end(far.registry.pid));
  const [near, enter] = [nearOf(far), ["nsenter", `--net=/proc/${inside.pid}/ns/net`]];
  await near.ok(["machine", "add", "devbox", "--", ...enter, ...pipeInto(far)]);
  await assert.rejects(far.api("health"), "its port cannot be reached from here");
  await answerBoth(stage, near, enter);
});
