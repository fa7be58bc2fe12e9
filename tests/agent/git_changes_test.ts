/** The changes that the person asks a session's process for, and how the terminal prints them. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { gitDiff } from "../../agent/git/diff.ts";
import { parseDiff } from "../../core/review/diff.ts";
import { stampOf } from "../../system/files.ts";
import { read, write } from "../support/files.ts";
import { liveSession, sessionsOf } from "../support/live_session.ts";
import { joined } from "../support/machines.ts";
import { commit } from "../support/review.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";

const pathsIn = (diff) => diff ? parseDiff(diff).map(({ path }) => path) : [];

scenario(
  "a branch's changes start where it left the default branch, or a warning says why not",
  async (box) => {
    const git = (...args) => box.git(box.project, ...args);
    async function since(base = "branch", reviewed?) {
      const { patch, warnings } = await gitDiff(
        box.project,
        { base, reviewed },
        new AbortController().signal,
      );
      return [...pathsIn(patch.toString()), ...warnings].join(" ");
    }
    write(join(box.project, "first"), "first\n");
    assert.equal(await since(), "first");
    commit(box, {});
    const pushed = git("rev-parse", "HEAD").trim();
    commit(box, { unpushed: "unpushed\n" });
    assert.equal(await since(), "");
    git("update-ref", "refs/remotes/origin/main", pushed);
    assert.equal(await since(), "unpushed");

    git("branch", "topic");
    commit(box, { later: "later\n" });
    git("switch", "-q", "topic");
    commit(box, { committed: "committed\n" });
    write(join(box.project, "loose"), "loose\n");
    assert.equal(await since(), "committed loose");
    assert.equal(await since("uncommitted"), "loose");
    assert.equal(await since("reviewed", pushed), "committed loose unpushed");
    assert.match(await since("reviewed", "1".repeat(40)), /^committed loose The commit .* is gone/);
    await assert.rejects(since("reviewed", "main"), /names no commit/);

    git("branch", "-m", "main", "release");
    git("update-ref", "-d", "refs/remotes/origin/main");
    assert.match(await since(), /^loose Inbox cannot tell which branch is the default/);
    git("update-ref", "refs/remotes/origin/release", pushed);
    git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release");
    assert.equal(await since(), "committed loose");
  },
);

scenario("inbox changes serves a plain client, a watched one and one on another machine", async (box) => {
  const far = await joined(box);
  for (const each of [box, far]) {
    commit(each, { a: "one\r\n" });
    write(join(each.project, "a"), each === far ? "far\r\n" : "near\r\n");
  }
  await box.agent();
  const [plain] = await until(async () => (await sessionsOf(box)).length && sessionsOf(box));
  const watched = await liveSession(box, "watched", { prompts: "watch" });
  const away = await liveSession(far, "away");
  await away.finishTurn("Done");
  const changes = (...args) => box.exec([...box.command, "changes", ...args]).finish();
  for (const { id } of [plain, watched]) {
    assert.match((await changes(id)).stdout, /^diff --git [^]*\n-one\r\n\+near\r\n$/);
  }
  assert.match((await changes(away.conversationId, "--base", "uncommitted")).stdout, /\n\+far\r\n$/);

  assert.partialDeepStrictEqual(await changes(plain.id, "--base", "main"), { code: 2, stdout: "" });
  commit(box, {});
  const { stdout, stderr } = await changes(plain.id, "--base", "reviewed");
  assert.equal(stdout, "");
  assert.match(stderr, /^Nothing has changed.\nNothing of this session has been reviewed/);
  Deno.removeSync(join(box.project, ".git"), { recursive: true });
  assert.match((await changes(plain.id)).stderr, /could not be read\. \S+ is not a git repository\.\n$/);
}, { ignore: !POSIX });

scenario(
  "the terminal and the agent see the bytes that differ, and every comment is printed",
  async (box) => {
    const rest = Array.from({ length: 20 }, (_, i) => `line ${i + 3}\n`).join("");
    const put = (text) => Deno.writeFileSync(join(box.project, "a"), Buffer.from(text + rest, "latin1"));
    put("caf\xe9\n\x82\xa0\n");
    commit(box, {});
    put("caf\xe8\n\x82\xa2\x1b[2J\n");
    const host = await liveSession(box);
    const id = host.conversationId;
    const bytes = /- ?caf⟨E9⟩\n.*- ?⟨82⟩⟨A0⟩\n.*\+ ?caf⟨E8⟩\n[^]*\+ ?⟨82⟩⟨A2⟩⟨U\+001B⟩\[2J\n/;
    const printed = async (...args) => (await box.exec([...box.command, ...args]).finish()).stdout;
    const tty = await terminal(box, [...box.command, "changes", host.id]);
    await tty.shows("[exit 0]");
    assert.match(await tty.screen(), bytes);
    const undone = await box.exec([
      "sh",
      "-c",
      '"$@" | git apply --check -R',
      "sh",
      ...box.command,
      "changes",
      host.id,
    ]).finish();
    assert.equal(undone.code, 0, undone.stderr);

    const on = ({ sha256 }, from, text) => ({ sha256, path: "a", from, to: from, text });
    async function comment(thread, file) {
      const { body } = await box.reply(thread, "", { comments: [on(file, 1, "Why?"), on(file, 20, "Sent")] });
      assert.match(body, /### a:1\n```\ncaf⟨E8⟩\n```/);
      const { revision } = (await box.thread(thread)).draft;
      await box.api(`threads/${thread}/draft`, { revision, text: "", comments: [on(file, 21, "Unsent")] });
      const shown = await printed("show", thread);
      assert.match(shown, /a:20[^]*Sent/);
      assert.match(shown, /You, on a:21, not sent:\n {2}┃ Unsent/);
      return shown;
    }
    await comment(id, (await box.api(`sessions/${host.id}/changes`, {})).attachment);
    const { thread_id } = await (await box.agent()).send("Look", { diff: "HEAD" });
    const shown = await comment(thread_id, (await box.thread(thread_id)).messages[0].attachments[0]);
    assert.match(shown, bytes);
    assert.match(shown, /Attached: changes\.diff \(\d+ B\)\n[^]*You, on a:20:/);
  },
  { ignore: !POSIX },
);

scenario("a diff is sent although the server dies while it is being stored", async (box) => {
  commit(box, { a: "1\n" });
  write(join(box.project, "a"), "2\n");
  const agent = await box.agent();
  await agent.send("Connected");
  // This git notes the scratch repository, which is removed just before the diff is handed over.
  const [mark, git] = [
    join(box.root, "mark"),
    (await box.exec(["sh", "-c", "command -v git"]).finish()).stdout.trim(),
  ];
  write(
    join(box.bin, "git"),
    `#!/bin/sh\n[ -z "$GIT_DIR" ] || echo "$GIT_DIR" >> "${mark}"\nexec "${git}" "$@"\n`,
    0o755,
  );
  Deno.kill(box.registry.pid, "SIGSTOP");
  const sending = agent.send("Look", { diff: "HEAD" });
  await until(() => read(mark) && !stampOf(read(mark).split("\n")[0]), "the diff to be made");
  await box.killServer();
  const { thread_id } = await sending;
  assert.equal((await box.thread(thread_id)).messages[0].attachments[0].name, "changes.diff");
}, { ignore: !POSIX });
