/** Starting and resuming, with a stand-in for the host in a real tmux. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { PIPE_HEADER } from "../../core/machines/frames.ts";
import { onPath } from "../../system/on_path.ts";
import { listDir } from "../../system/files.ts";
import { fakeHost } from "../support/fake_host.ts";
import { read, write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { machineHas } from "../support/needs.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { inboxTmux, killStarted, terminalsOf, untilStarted } from "../support/starts.ts";
import { until } from "../support/waiting.ts";

const options = { ignore: !POSIX || !machineHas("tmux", onPath("tmux")) };

const task = (box, more) => (
  { idempotency_key: crypto.randomUUID(), host: "pi", folder: box.project, words: "Paint it", ...more }
);
const startsOf = async (box) => (await box.api("starts")).starts;
const showing = (box, words) =>
  until(async () => (await startsOf(box)).find(({ screen }) => screen.includes(words)));
const branchesOf = async (box) =>
  (await box.exec(["git", "branch", "--format=%(refname:short)"]).finish()).stdout.trim().split("\n");
const worktreesOf = (box) => listDir(`${box.project}.worktrees`).map(({ name }) => name);

scenario("a double click and a retry start one session, and resume it once", async (box) => {
  const host = await fakeHost(box);
  await box.ok(["--background"], { env: { CLAUDECODE: "1", TMUX_TMPDIR: box.root } });
  const { sha256 } = await box.upload("In the file");
  const request = task(box, { attachments: [{ sha256, name: "a.txt" }] });
  const [first, second] = await Promise.all([1, 2].map(() => untilStarted(box, "sessions", request)));
  const { thread_id } = first;
  assert.equal(second.thread_id, thread_id);
  await box.untilDeliveries(thread_id, "delivered");
  assert.ok(host.variables().includes("PROFILE_KEY=secret"));
  assert.deepEqual(host.variables().filter((line) => /^(CLAUDECODE|NODE_OPTIONS)=/.test(line)), []);
  assert.doesNotMatch(read(join(box.dir, "starts.json")), /Paint/);

  await box.ok(["restart"]);
  assert.equal((await box.api(`threads/${thread_id}/resume`, {})).status, 200);
  assert.equal((await box.api("sessions", request)).thread_id, thread_id);
  assert.equal((await box.api("sessions", { ...request, words: "Other" })).code, "idempotency_key_reused");
  assert.deepEqual(host.launches().map(({ cwd, args }) => [cwd, args]), [[box.project, ""]]);

  await killStarted(box);
  await box.untilAgent(thread_id, "gone");
  await box.reply(thread_id, "Now in blue");
  host.behave("exit");
  const failed = await box.run(["resume", thread_id]);
  assert.match(failed.stderr, /│ No API key\n\ninbox: It exited/);
  assert.partialDeepStrictEqual(await startsOf(box), [{ thread_id, state: "failed" }]);
  host.behave("work");
  await Promise.all([1, 2].map(() => untilStarted(box, `threads/${thread_id}/resume`)));
  await box.untilDeliveries(thread_id, "delivered", "delivered");
  const resumed = `--session ${(await box.thread(thread_id)).author.session}`;
  assert.deepEqual(host.launches().map(({ args }) => args), ["", resumed, resumed]);
  assert.deepEqual(["Paint it", "a.txt", "Now in blue"].map(host.wakesWith), [1, 1, 1]);
  assert.deepEqual(await startsOf(box), []);
}, options);

scenario("a task waits through a question and a crash, and goes to no other session", async (box) => {
  const host = await fakeHost(box);
  host.behave("ask");
  await box.start();
  const request = task(box);
  const asked = box.api("sessions", request);
  const other = await liveSession(box);
  const { code, start } = await asked;
  assert.deepEqual([code, start.state, start.screen], ["start_failed", "stuck", "Do you trust this folder?"]);
  assert.ok(start.advice.includes(`inbox attach ${start.id}`));
  await until(() => box.recorded("notified").length, "the person to be told");
  await box.killServer();
  await box.start();
  assert.deepEqual(await startsOf(box), [start]);

  await inboxTmux(box, "send-keys", "Enter");
  const { thread_id } = await untilStarted(box, "sessions", request);
  await box.untilDeliveries(thread_id, "delivered");
  assert.deepEqual([host.launches().length, host.wakesWith("Paint it"), other.requests()], [1, 1, []]);
  assert.deepEqual(await startsOf(box), []);
  assert.match((await box.run(["attach", other.conversationId])).stderr, /no terminal of Inbox's/);
}, options);

scenario("twenty failures leave no process, terminal or worktree, and each keeps its task", async (box) => {
  const host = await fakeHost(box);
  await box.start();
  host.behave("exit");
  const requests = Array.from(
    { length: 20 },
    (_, i) => task(box, { worktree: `try/${i}`, words: `Task ${i}` }),
  );
  for (const request of requests.slice(0, 10)) await box.api("sessions", request);
  await Promise.all(requests.slice(10).map((request) => box.api("sessions", request)));
  await until(async () => (await startsOf(box)).every(({ state }) => state === "failed"));
  assert.deepEqual(
    (await startsOf(box)).map(({ words, screen }) => `${words}: ${screen}`).sort(),
    requests.map(({ words }) => `${words}: No API key`).sort(),
  );

  host.behave("hang");
  const cancelled = box.api("sessions", requests[0]);
  const { id } = await showing(box, "Hanging");
  assert.equal((await startsOf(box)).length, 20, "a retry takes the place of its failure");
  assert.deepEqual(worktreesOf(box), ["try-0"]);
  assert.equal((await box.api(`starts/${id}/cancel`, {})).status, 200);
  assert.equal((await cancelled).code, "not_found");
  assert.equal(host.launches().length, 21);
  await until(() => !host.launches().some(({ pid }) => isAlive(pid)));
  assert.deepEqual([await terminalsOf(box), worktreesOf(box), await branchesOf(box)], [[], [], ["main"]]);

  host.behave("touch");
  const { start } = await box.api("sessions", task(box, { worktree: "used" }));
  await box.api(`starts/${start.id}/cancel`, {});
  assert.equal(read(join(`${box.project}.worktrees`, "used", "new.txt")), "Work\n");
}, options);

scenario("no folder, branch or session id becomes an option or a command", async (box) => {
  const host = await fakeHost(box);
  await box.start();
  const refusal = async (more) => (await box.api("sessions", task(box, more))).error;
  for (const worktree of ["--force", "a;", "#{pid}", "a b", "", "a/../../b", "main"]) {
    assert.equal((await box.api("sessions", task(box, { worktree }))).field, "worktree", worktree);
  }
  Deno.symlinkSync(box.dir, join(box.root, "link"));
  for (
    const folder of [box.dir, join(box.dir, "keys"), join(box.root, "link"), "shop", join(box.root, "none")]
  ) {
    assert.match(await refusal({ folder }), /No session can start in/);
  }
  assert.match(await refusal({ host: "sh" }), /can start only/);
  assert.match(await refusal({ host: "codex" }), /not connected/);
  assert.match(await refusal({ words: " " }), /Write the task/);
  for (const session of ["--help", "../data/made-up.jsonl"]) {
    const closed = await liveSession(box, session);
    await closed.finishTurn("Done");
    await closed.tell("end");
    await box.untilAgent(closed.conversationId, "gone");
    assert.match((await box.api(`threads/${closed.conversationId}/resume`, {})).error, /not safe/);
  }

  const odd = box.repository("$(touch ran) #(touch ran) 'a;");
  const outsiders = [{ authorization: `Bearer ${await box.linkKey()}` }, {
    authorization: `Bearer ${box.key}`,
    [PIPE_HEADER]: "1",
  }];
  for (const headers of outsiders) {
    const body = JSON.stringify(task(box, { folder: odd }));
    const response = await fetch(`${box.registry.url}/api/inbox/sessions`, { method: "POST", headers, body });
    assert.match((await response.json()).error, /does not know that folder/);
  }
  assert.deepEqual([host.launches(), await startsOf(box), await branchesOf(box)], [[], [], ["main"]]);
  assert.match(await box.ok(["start", "pi"], { cwd: odd, input: "Paint it" }), /#thread=cnv_/);
  assert.deepEqual(host.launches().map(({ cwd }) => cwd), [odd]);
  const { hosts, folders } = await box.api("starts");
  assert.deepEqual(hosts, [{ id: "pi", title: "Pi" }]);
  assert.deepEqual(folders.map(({ path, is_repository }) => [path, is_repository]).sort(), [[odd, true], [
    box.project,
    true,
  ]]);

  await box.ok(["connect", "pi", "--watch-only"]);
  assert.match(await refusal(), /only watched/);
  assert.deepEqual((await box.api("starts")).hosts, []);
  await box.ok(["stop"]);
  await box.ok(["--background"], { env: { PATH: box.bin } });
  assert.match((await box.api("starts")).unavailable, /needs tmux/);
}, options);

scenario("a worktree is made and removed with none of the repository's programs", async (box) => {
  write(join(box.project, ".gitattributes"), "* filter=own\n");
  const host = await fakeHost(box);
  box.recorder("program", "ran");
  const program = join(box.bin, "program");
  for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
    write(join(box.project, ".git", "hooks", hook), read(program), 0o755);
  }
  const included = write(
    join(box.root, "included"),
    `[filter "own"]\nsmudge = ${program} in\nclean = ${program} out\n`,
  );
  box.git(box.project, "config", "includeIf.onbranch:filtered.path", included);
  box.git(box.project, "config", "filter.unused.smudge", program);
  box.git(box.project, "config", "core.fsmonitor", program);
  const cwd = join(box.project, "src");
  const filtered = await box.run(["start", "pi", "--worktree", "filtered", "Paint"], { cwd });
  assert.match(filtered.stderr, /need the git filter "own", which Inbox does not run/);
  assert.deepEqual([worktreesOf(box), await branchesOf(box)], [[], ["main"]]);
  host.behave("exit");
  assert.equal((await box.run(["start", "pi", "--worktree", "new", "Paint"], { cwd })).code, 1);
  host.behave("work");
  await box.ok(["start", "pi", "--worktree", "new", "Paint"], { cwd });
  assert.equal(read(join(host.launches()[1].cwd, "a.txt")), "A\n");
  assert.equal(host.launches()[1].cwd, `${box.project}.worktrees/new/src`);
  assert.deepEqual(box.recorded("ran"), []);
}, options);
