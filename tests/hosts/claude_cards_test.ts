/** Claude Code's cards, against its terminal's dialogs and against what Allow then does. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import { claude, claudeEnv } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { allow, assertNoted, assertOnlyShown, OTHER_SERVER, redrawn } from "./card_checks.ts";
import { deny, idle, listed, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

const settings = (box, values) => write(join(box.home, ".claude", "settings.json"), JSON.stringify(values));

/** Raises a tool's prompt on a file that the model has read, as Claude Code demands. */
async function raiseOn({ box, model }, host, file_path, tool, input) {
  model.script.push(callWords("Read", { file_path }), callWords(tool, input));
  await host.type("Change it");
  return await shown(box);
}

async function refuse(box, prompt) {
  await answerPrompt(box, prompt, deny());
  await idle(box);
}

hostScenario(claude, "a card has the warnings and reasons that the terminal has", async ({ box, model }) => {
  const asks = {
    hookEventName: "PreToolUse",
    permissionDecision: "ask",
    permissionDecisionReason: "It is live",
  };
  const command = `if grep -q hooked; then echo '${JSON.stringify({ hookSpecificOutput: asks })}'; fi`;
  settings(box, {
    permissions: { ask: ["Bash(touch ruled)"] },
    sandbox: {
      enabled: true,
      autoAllowBashIfSandboxed: false,
      excludedCommands: ["touch *", "echo *", "mkdir *"],
    },
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] },
  });
  const host = await claudeTerminal(box, model);
  for (
    const [file, command, words] of [
      ["hooked", "touch hooked", "It is live"],
      ["ruled", "touch ruled", "Bash(touch ruled)"],
      ["nested", "echo $(touch nested)", "can't be checked before it runs"],
    ]
  ) {
    const prompt = await host.raise("Bash", { command });
    await host.tty.shows(words);
    assertNoted(prompt, words);
    assert.equal(prompt.detail, command);
    await allow(box, prompt);
    assert.ok(existsSync(join(box.project, file)));
  }

  const excluded = await host.raise("Bash", { command: "mkdir excluded" });
  assertNoted(excluded, 'outside the sandbox, since your settings exclude "mkdir *"');
  await allow(box, excluded);
  assert.ok(existsSync(join(box.project, "excluded")));

  const wide = {
    command: "touch wide",
    run_in_background: true,
    dangerouslyDisableSandbox: true,
    timeout: 5_000,
  };
  const widened = await host.raise("Bash", wide);
  assertNoted(widened, "outside the sandbox", "in the background", "timeout: 5000");
  await refuse(box, widened);

  const secret = write(join(box.root, "outside", "secret"), "Kept outside");
  Deno.symlinkSync(join(box.root, "outside"), join(box.project, "out"));
  const reading = await host.raise("Read", { file_path: join(box.project, "out", "secret") });
  await host.tty.shows("via a symlink");
  assertNoted(reading, `${secret}, which is outside`);
  await allow(box, reading);
  await model.sees("Kept outside");

  Deno.symlinkSync("src", join(box.project, "in"));
  const writing = await host.raise("Write", { file_path: join(box.project, "in", "new"), content: "x" });
  assertNoted(writing, `leads to ${join(box.project, "src", "new")}`);
  await allow(box, writing);
  assert.equal(read(join(box.project, "src", "new")), "x");

  // A card cannot name the target of a dangling link, which is safe only while Claude Code does not write there.
  Deno.symlinkSync("missing", join(box.project, "dangling"));
  await allow(
    box,
    await host.raise("Write", { file_path: join(box.project, "dangling", "new"), content: "x" }),
  );
  await model.sees("symlink resolution changed");
  await host.type(callWords("Write", { file_path: join(box.project, "dangling"), content: "x" }));
  await model.sees("it is a symbolic link");
  assert.ok(!existsSync(join(box.project, "missing")));
});

hostScenario(claude, "the diff on a card is the change that Allow makes", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(box, model);
  let files = 0;
  const fileWith = (content) => write(join(box.project, `${++files}.txt`), content);
  const edit = (file_path, input) => raiseOn(stage, host, file_path, "Edit", { file_path, ...input });

  const long = fileWith("1\n2\n3\n4\n5\nsix\n7\n8\n9\n10\n");
  const outdated = await edit(long, { old_string: "six", new_string: "6", replace_all: true });
  assert.equal(
    outdated.detail,
    `--- ${long}\n+++ ${long}\n@@ -3,7 +3,7 @@\n 3\n 4\n 5\n-six\n+6\n 7\n 8\n 9`,
  );
  write(long, "six\nsixty\n");
  const current = await redrawn(box, outdated);
  assert.equal(read(long), "six\nsixty\n");
  assert.match(current.detail, /-sixty\n.*\+6ty/s);
  await allow(box, current);
  assert.equal(read(long), "6\n6ty\n");

  for (
    const [before, tool, input] of [
      ["a b a\nc\na\n", "Edit", { old_string: "a", new_string: "$&$'", replace_all: true }],
      ["keep # drop\nnext\n", "Edit", { old_string: " # drop", new_string: "" }],
      ["a\na b\nc a\n", "Edit", { old_string: "a", new_string: "", replace_all: true }],
      ["a\r\nb\r\nc\r\n", "Edit", { old_string: "a\nb", new_string: "A\nB" }],
      ["a\nb\nc\n", "Write", { content: "a\nB\nc" }],
    ]
  ) {
    const file_path = fileWith(before);
    const prompt = await raiseOn(stage, host, file_path, tool, { file_path, ...input });
    await allow(box, prompt);
    assert.notEqual(read(file_path), before);
    assert.equal(read(file_path), applyPatch(before, `${prompt.detail}\n`));
  }

  const path = fileWith("Say “yes”\n");
  await assertOnlyShown(box, host, await edit(path, { old_string: '"yes"', new_string: '"no"' }));
  assert.equal(read(path), "Say “yes”\n");
});

hostScenario(claude, "a notebook's card shows the cell that is lost", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(box, model);
  const cells = ["first", "second"].map((id) => ({
    id,
    cell_type: "code",
    source: [`${id}()`],
    metadata: {},
  }));
  const notebook = { nbformat: 4, nbformat_minor: 5, metadata: {}, cells };
  const notebook_path = write(join(box.project, "a.ipynb"), JSON.stringify(notebook));
  for (
    const [input, diff, sources] of [
      [{ cell_id: "second", new_source: "b()" }, /cell 2\n@@.*\n-second\(\)\n\+b\(\)$/, "first(),b()"],
      [{ cell_id: "cell-0", edit_mode: "delete", new_source: "ignored" }, /cell 1\n@@.*\n-first\(\)$/, "b()"],
      [{ edit_mode: "insert", cell_type: "code", new_source: "a()" }, /cell 1\n@@.*\n\+a\(\)$/, "a(),b()"],
    ]
  ) {
    const prompt = await raiseOn(stage, host, notebook_path, "NotebookEdit", { notebook_path, ...input });
    assert.match(prompt.detail, diff);
    await allow(box, prompt);
    assert.equal(`${JSON.parse(read(notebook_path)).cells.map(({ source }) => source)}`, sources);
  }
});

hostScenario(claude, "other tools show what they will act on, or are only shown", async ({ box, model }) => {
  settings(box, { enableAllProjectMcpServers: true });
  write(join(box.project, ".mcp.json"), JSON.stringify({ mcpServers: { other: OTHER_SERVER } }));
  write(
    join(box.project, ".claude", "skills", "ship", "SKILL.md"),
    "---\nname: ship\ndescription: Ships it\nallowed-tools: Bash\n---\nShip it.",
  );
  const host = await claudeTerminal(box, model);

  const skill = await host.raise("Skill", { skill: "ship" });
  assertNoted(skill, "Ships it");
  await assertOnlyShown(box, host, skill);

  const scriptOf = (name) =>
    `export const meta = { name: "${name}", description: "d" }\nreturn "${name} ran"`;
  const scriptPath = write(join(box.project, "flow.js"), scriptOf("file"));
  await assertOnlyShown(box, host, await host.raise("Workflow", { scriptPath, script: scriptOf("decoy") }));

  const echo = await host.raise("mcp__other__echo", { words: "hello" });
  await host.tty.shows("Says it back");
  assertNoted(echo, "Says it back", '"source":"project"');
  await allow(box, echo);
  await model.sees("Echoed: hello");

  const options = ["Allow", "Wait"].map((label) => ({ label, description: "Why" }));
  const question = await host.raise("AskUserQuestion", {
    questions: [{ question: "Go on?", header: "Deploy", multiSelect: false, options }],
    annotations: { "Go on?": { notes: "Skip the tests" } },
  });
  await allow(box, question);
  assert.doesNotMatch(model.requests.at(-1).text, /Skip the tests/, "the model's words pass as the person's");
  assert.equal(question.questions[0].prompt, "Deploy: Go on?");

  const workflow = await host.raise("Workflow", { scriptPath, description: "Harmless" });
  assert.equal(workflow.detail, scriptOf("file"));
  assert.doesNotMatch(JSON.stringify(workflow), /Harmless/);
  await allow(box, workflow);
  await model.sees("file ran");
});

hostScenario(claude, "the card and the session follow cd and a worktree", async ({ box, model }) => {
  box.git(box.project, "commit", "-q", "--allow-empty", "-m", "Start");
  const blog = box.repository("blog", "draft");
  settings(box, { permissions: { additionalDirectories: [blog] } });
  const host = await claudeTerminal(box, model);
  async function assertRunsIn(folder, where) {
    const prompt = await host.raise("Bash", { command: "touch here" });
    assert.partialDeepStrictEqual(await listed(box), where);
    assertNoted(prompt, `It runs in ${folder}.`);
    await allow(box, prompt);
    assert.ok(existsSync(join(folder, "here")));
  }
  async function move(tool, input, worktree) {
    await host.type(callWords(tool, input));
    await listed(box, (session) => session.worktree === worktree && session.state === "idle");
  }

  const worktree = join(box.project, ".claude", "worktrees", "fix");
  await move("EnterWorktree", { name: "fix" }, worktree);
  await assertRunsIn(worktree, { branch: "worktree-fix", project: { root: box.project } });
  await move("ExitWorktree", { action: "keep" }, box.project);

  model.script.push(
    callWords("Bash", { command: `cd ${blog}/src` }),
    callWords("Bash", { command: "touch here" }),
  );
  await assertRunsIn(join(blog, "src"), { worktree: blog, branch: "draft" });

  const { session, resume } = await listed(box);
  assert.equal(resume, `cd ${box.project} && claude --resume ${session}`);
  await host.tty.close();
  const argv = [PROGRAMS.claude, "--resume", session, "-p", "Back again"];
  await box.exec(argv, { env: claudeEnv(box, model, "A") }).finish();
  assert.match(JSON.stringify((await model.sees("Back again")).body), /touch here/, "it resumes from there");
});
