/** Each card of Codex, against what Allow then does. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { sleep, until } from "../support/waiting.ts";
import { allow } from "./card_checks.ts";
import { addOtherServer, configure, opened, otherClient, toolWords } from "./codex.ts";
import { codexDaemon } from "./drivers.ts";
import { callWords } from "./model.ts";
import { ALLOW, deny, idle, listed, shown } from "./person.ts";
import { hostScenario, shimsOf } from "./stage.ts";

/** The sandbox lets Codex write all of a temporary folder but this. */
const guarded = (box, name = "") => join(box.project, ".codex", name);

/** Has the model make a call, and returns its prompt once the terminal shows those words of it. */
async function raise(box, host, words, inTerminal) {
  await idle(box);
  await host.prompt(words);
  await host.tty.shows(inTerminal);
  return await shown(box);
}

hostScenario(codexDaemon, "a command's card has its rights, its reason and its folder", async (stage) => {
  const { box } = stage;
  const host = await opened(stage);
  const run = (input, inTerminal) => raise(box, host, toolWords("exec_command", input), inTerminal);
  const escalated = { sandbox_permissions: "require_escalated", justification: "To get out" };

  const outside = await run(
    { cmd: "echo out > out", workdir: guarded(box), ...escalated },
    "Reason: To get out",
  );
  assert.match(outside.detail, /^\S+ -lc 'echo out > out'$/);
  assert.match(outside.notes[0], /outside the sandbox/);
  assert.deepEqual(outside.notes.slice(1), ["Reason: To get out", `Folder: ${guarded(box)}`]);
  await allow(box, outside);
  assert.equal(read(guarded(box, "out")), "out\n");

  // Once Codex tells these two apart, the card should too.
  const cmd = "touch .codex/touched";
  const staying = await run({ cmd }, "Touching is risky");
  assert.match(staying.notes[1], /Touching is risky/);
  await allow(box, staying);
  assert.ok(!existsSync(guarded(box, "touched")));
  const leaving = await run({ cmd, ...escalated }, "Yes, proceed");
  assert.deepEqual([leaving.detail, leaving.notes], [staying.detail, staying.notes]);
  await allow(box, leaving);
  assert.ok(existsSync(guarded(box, "touched")));

  const widened = await run({
    cmd: "echo wide > .codex/wide",
    sandbox_permissions: "with_additional_permissions",
    additional_permissions: { file_system: { write: [guarded(box)] }, network: { enabled: true } },
  }, "Permission rule");
  assert.match(widened.notes[1], /^Further rights: .*"enabled":true.*"write":\["[^"]*\.codex"/);
  await allow(box, widened);
  assert.equal(read(guarded(box, "wide")), "wide\n");

  const shell = JSON.stringify({ cmd: "sh", tty: true, yield_time_ms: 250, ...escalated });
  const script = `const { session_id } = await tools.exec_command(${shell});
    for (const word of ["denied", "typed"]) {
      await tools.write_stdin({ session_id, chars: "echo " + word + " >> .codex/typed\\n" }).catch(text);
    }`;
  await answerPrompt(box, await raise(box, host, callWords("exec", script), "$ sh"), ALLOW);
  await host.tty.shows('Input: "echo denied');
  assert.equal((await answerPrompt(box, await shown(box), deny())).confirmed, true);
  await host.tty.shows('Input: "echo typed');
  const input = await shown(box);
  assert.match(input.questions[0].prompt, /input to a running command/);
  assert.match(input.detail, /echo typed/);
  assert.match(input.notes.join("\n"), /^Running command: \S+ -lc sh\nReason: .*outside the sandbox/);
  await allow(box, input);
  assert.equal(await until(() => read(guarded(box, "typed"))), "typed\n");
}, {
  before(box) {
    Deno.mkdirSync(guarded(box));
    configure(box, (text) => text.replace("[features]", "$&\nexec_permission_approvals = true"));
    write(
      join(box.home, ".codex", "rules", "own.rules"),
      'prefix_rule(pattern=["touch"], decision="prompt", justification="Touching is risky")\n',
    );
  },
});

hostScenario(codexDaemon, "an edit's card shows all that it overwrites, and where", async (stage) => {
  const { box } = stage;
  const host = await opened(stage);
  const at = (name) => guarded(box, name);
  const patch = (...lines) =>
    raise(
      box,
      host,
      toolWords("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n")),
      "Yes, proceed",
    );
  for (const name of ["added", "deleted", "edited", "moved", "target"]) write(at(name), `old ${name}\n`);
  const far = join(box.home, "far");
  Deno.symlinkSync(far, at("link"));

  const first = await patch(
    ...["*** Add File: .codex/added", "+new added"],
    "*** Delete File: .codex/deleted",
    ...["*** Update File: .codex/edited", "@@", "-old edited", "+new edited"],
    ...["*** Add File: .codex/link", "+new far"],
    ...["*** Update File: .codex/moved", "*** Move to: .codex/target", "@@", "-old moved", "+new moved"],
  );
  assert.deepEqual(first.notes, [
    `It overwrites ${at("added")}`,
    `It deletes ${at("deleted")}`,
    `It creates ${at("link")}`,
    `${at("link")} leads to ${far}.`,
    `It moves ${at("moved")} to ${at("target")}`,
    `It overwrites ${at("target")}`,
  ]);
  assert.equal(
    first.detail.match(/^[+-]\w.*/gm).join(),
    "-old added,+new added,-old deleted,-old edited,+new edited,+new far,-old moved,+new moved,-old target",
  );

  write(at("target"), "written meanwhile\n");
  assert.equal((await answerPrompt(box, first, ALLOW)).code, "prompt_gone");
  const again = await shown(box);
  assert.match(again.detail, /^-written meanwhile$/m);
  assert.equal(read(at("added")), "old added\n");
  await allow(box, again);
  assert.deepEqual(
    [at("added"), at("deleted"), at("edited"), far, at("moved"), at("target")].map((path) => read(path)),
    ["new added\n", "", "new edited\n", "new far\n", "", "new moved\n"],
  );

  // The daemon repeats a request to a shim that subscribes late, but not the item that has the diff.
  const [shim] = shimsOf(host.pid);
  box.defer(() => end(shim, "SIGCONT"));
  end(shim, "SIGSTOP");
  const raised = patch("*** Delete File: .codex/link");
  await host.tty.shows("Yes, proceed").finally(() => end(shim, "SIGCONT"));
  await raised;
  const [unlink] = (await listed(box, ({ prompts }) => prompts[0]?.answerable)).prompts;
  assert.match(unlink.notes[0], /deletes the link/);
  await allow(box, unlink);
  assert.deepEqual([existsSync(at("link")), read(far)], [false, "new far\n"]);

  Deno.writeFileSync(at("image"), Uint8Array.of(0xff, 0xd8));
  const binary = await patch("*** Add File: .codex/image", "+text");
  assert.match(binary.only_shown, /cannot show what it does to .*image/);
  await host.tty.keys("Escape");
  await idle(box);
});

hostScenario(codexDaemon, "an MCP tool's card has its input, and says whose answer won", async (stage) => {
  const { box, model } = stage;
  const host = await opened(stage);
  await stage.settle(host);
  const call = (words) =>
    raise(box, host, toolWords("mcp__other__echo", { words }), "Run the tool and continue");
  const ran = (words) => model.requests.some(({ text }) => text.includes(`Echoed: ${words}`));
  const first = await call("Allowed");
  assert.deepEqual([JSON.parse(first.detail), first.notes[0]], [{ words: "Allowed" }, "Server: other"]);
  await allow(box, first);
  assert.ok(ran("Allowed"));
  assert.equal((await answerPrompt(box, await call("Denied"), deny())).confirmed, true);
  await idle(box);
  assert.ok(!ran("Denied"));

  for (const lead of [0, 5, 10, 15, 20]) {
    const prompt = await call(`Raced ${lead}.`);
    const denying = sleep(lead).then(() => answerPrompt(box, prompt, deny()));
    const [, { confirmed }] = await Promise.all([host.tty.keys("Enter"), denying]);
    await idle(box);
    assert.equal(ran(`Raced ${lead}.`), !confirmed);
  }
}, { before: addOtherServer });

hostScenario(codexDaemon, "a thread that moves to another folder is listed there", async (stage) => {
  const { box } = stage;
  // Codex would otherwise start a new shim in the new folder, which knows no other.
  configure(box, (text) => text.replace(/^\[mcp_servers\.inbox\].*/m, `$&\ncwd = "${box.project}"`));
  const host = await opened(stage);
  await stage.settle(host);
  const linked = join(box.root, "linked");
  box.git(box.project, "commit", "-q", "--allow-empty", "-m", "start");
  box.git(box.project, "worktree", "add", "-q", "-b", "side", linked);
  const threadId = (await idle(box)).session;
  const client = await otherClient(box);
  await client.request("turn/start", { threadId, cwd: linked, input: [{ type: "text", text: "Move" }] });
  await listed(box, ({ worktree, branch }) => worktree === linked && branch === "side");
});
