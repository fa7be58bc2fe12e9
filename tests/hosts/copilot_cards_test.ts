/** Copilot CLI's cards, against its terminal's dialogs and against what Allow then does. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { allow, assertNoted, assertOnlyShown, nextAfter, OTHER_SERVER, redrawn } from "./card_checks.ts";
import { copilot } from "./copilot.ts";
import { callWords } from "./model.ts";
import { ALLOW, idle, listed, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

async function start({ box, open }) {
  // Copilot allows all of the temporary folder, which the whole sandbox would otherwise lie in.
  Deno.mkdirSync(box.env.TMPDIR = join(box.root, "tmp"));
  const host = await open();
  const raise = async (tool, input) => (await host.prompt(callWords(tool, input)), shown(box));
  return {
    ...host,
    raise,
    run: (command, more) => raise("bash", { command, description: "Do it", ...more }),
  };
}

/** Allows the first of a call's prompts, and returns the next. */
async function allowFirst(box, prompt) {
  await answerPrompt(box, prompt, ALLOW);
  return await nextAfter(box, prompt);
}

hostScenario(copilot, "the diff on a card is the change that Allow makes", async (stage) => {
  const { box } = stage;
  // Only some models are given the tool that moves and deletes.
  box.env.COPILOT_PROVIDER_MODEL_ID = "gpt-5.3-codex";
  const host = await start(stage);
  const patch = (body) => host.raise("apply_patch", { input: `*** Begin Patch\n${body}\n*** End Patch` });
  const [from, to] = [write(join(box.project, "from"), "a\n"), write(join(box.project, "to"), "precious\n")];

  const move = await patch("*** Update File: from\n*** Move to: to\n@@\n-a\n+b");
  assert.match(move.detail, /\n-precious\n\+b$/);
  assertNoted(move, `It deletes ${from}.`, `It overwrites ${to}.`);
  await allow(box, move);
  assert.deepEqual([existsSync(from), read(to)], [false, "b\n"]);

  const outdated = await patch("*** Update File: to\n@@\n-b\n+c\n*** Update File: to\n@@\n-c\n+d");
  write(to, "mine\nb\n");
  const current = await redrawn(box, outdated);
  assert.equal(read(to), "mine\nb\n");
  assert.match(current.detail, /\n-mine\n-b\n\+c$/);
  assertNoted(current, "has changed since");
  const second = await allowFirst(box, current);
  assert.match(second.detail, /@@\n-c\n\+d$/);
  await allow(box, second);
  assert.equal(read(to), "d\n");

  Deno.symlinkSync("to", join(box.project, "link"));
  const linked = await patch("*** Update File: link\n@@\n-d\n+e");
  assertNoted(linked, `leads to ${to}.`);
  await allow(box, linked);
  assert.equal(read(to), "e\n");

  const image = write(join(box.project, "image"), Uint8Array.of(255, 254, 0));
  await assertOnlyShown(box, host, await patch("*** Update File: to\n*** Move to: image\n@@\n-e\n+f"));
  assert.equal(Deno.statSync(image).size, 3);
});

hostScenario(copilot, "a card says what else a call is granted, and why it is asked", async (stage) => {
  const { box, model } = stage;
  const asks = JSON.stringify({ permissionDecision: "ask", permissionDecisionReason: "It is live" });
  const rewrites = JSON.stringify({ modifiedArgs: { command: "touch other", description: "Do it" } });
  const bash = `case $(cat) in *hooked*) echo '${asks}';; *rewritten*) echo '${rewrites}';; esac`;
  const config = (name, value) => write(join(box.home, ".copilot", name), JSON.stringify(value));
  config("hooks/test.json", { version: 1, hooks: { preToolUse: [{ type: "command", bash }] } });
  // The scripted model finds a server's tool only if the server's name ends so.
  config("mcp-config.json", { mcpServers: { not_inbox: { type: "stdio", tools: ["*"], ...OTHER_SERVER } } });
  const host = await start(stage);

  const secret = write(join(box.root, "outside", "secret"), "Kept outside");
  const access = await host.run(`touch ${secret}.new`);
  await host.tty.shows("may read or write");
  assertNoted(access, `It may read or write ${secret}.new, which is outside`);
  await allow(box, await allowFirst(box, access));
  assert.ok(existsSync(`${secret}.new`));

  Deno.symlinkSync(secret, join(box.project, "link"));
  const reading = await host.raise("view", { path: join(box.project, "link") });
  assertNoted(reading, "which is outside", `leads to ${secret}.`);
  await allow(box, reading);
  await model.sees("Kept outside");

  const fetching = await host.run(`curl -so fetched ${model.base}/page`);
  assert.equal(fetching.detail, `curl -so fetched ${model.base}/page`);
  assertNoted(fetching, `It reaches ${model.base}/page`);
  await allow(box, await allowFirst(box, fetching));
  assert.equal(read(join(box.project, "fetched")), "{}");

  const hooked = await host.run("touch hooked");
  await host.tty.shows("It is live");
  assertNoted(hooked, "A hook asks: It is live");
  await allow(box, hooked);
  assert.ok(existsSync(join(box.project, "hooked")));

  const rewritten = await host.run("touch rewritten");
  assert.equal(rewritten.detail, "touch other");
  assertNoted(rewritten, "A hook has changed this call");
  await allow(box, rewritten);
  assert.ok(existsSync(join(box.project, "other")));

  const echo = await host.raise("echo", { words: "hello" });
  assert.deepEqual(JSON.parse(echo.detail), { words: "hello" });
  assertNoted(echo, 'serverName: "not_inbox"');
  await allow(box, echo);
  await model.sees("Echoed: hello");

  const sampling = await allowFirst(box, await host.raise("sample", {}));
  assert.match(sampling.detail, /not_inbox.*Write a poem/s);
  assert.equal((await answerPrompt(box, sampling, ALLOW)).code, "prompt_not_answerable");
  await host.tty.shows("Approve inference request?");
  await host.tty.keys("Enter");
  await idle(box);

  const detached = await host.run("echo $$ > pid; exec sleep 600", { mode: "async", detach: true });
  assertNoted(detached, "It detaches");
  await answerPrompt(box, detached, ALLOW);
  const pid = await until(() => Number(read(join(box.project, "pid"))), "the command to start");
  box.defer(() => end(pid));
  await host.close();
  assert.ok(isAlive(pid), "it outlives Copilot");
});

hostScenario(copilot, "the card and the session follow /cwd", async (stage) => {
  const { box } = stage;
  const host = await start(stage);
  const blog = box.repository("blog", "draft");
  await host.prompt(`/cwd ${blog}`);
  await host.press("Enter");
  await listed(box, ({ worktree, branch }) => worktree === blog && branch === "draft");
  await host.tty.shows("Changed working directory");
  await host.idle();

  const prompt = await host.run(`cd ${blog} && cd src && touch here`);
  assert.deepEqual([prompt.detail, prompt.notes], [
    "cd src && touch here",
    [`It runs in ${blog}.`, 'intention: "Do it"'],
  ]);
  await allow(box, prompt);
  assert.ok(existsSync(join(blog, "src", "here")));
});
