/** A session's working tree as a diff, and the later rounds of a review. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { factsOf, parseDiff } from "../../core/review/diff.ts";
import { filesIn, read, write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { commit } from "../support/review.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const numbered = (name) => Array.from({ length: 60 }, (_, i) => `${name} line ${i + 1}\n`).join("");

/** A live session in a repository of three files, with ways to edit them and to look at the changes. */
async function sessionAtWork(box) {
  commit(box, { a: numbered("a"), b: numbered("b"), c: numbered("c") });
  const host = await liveSession(box);
  const id = host.conversationId;
  const edit = (name, from, to) =>
    write(join(box.project, name), read(join(box.project, name)).replace(from, to));
  const changes = (base?) => box.api(`sessions/${host.id}/changes`, { base });
  const about = ({ id: file }, more = "") => box.api(`threads/${id}/files/${file}${more}`);
  return { host, id, edit, changes, about };
}

const at = ({ sha256 }, path, from, text, more?) => ({ sha256, path, from, to: from, text, ...more });
const edits = (diff) =>
  parseDiff(diff).map(({ path, hunks }) => [
    path,
    ...hunks.flat().filter(({ change }) => change !== "same").map(({ change, text }) => `${change} ${text}`),
  ]);

async function download(box, { sha256 }) {
  const headers = { authorization: `Bearer ${box.key}` };
  return await (await fetch(`${box.registry.url}/api/inbox/blobs/${sha256}`, { headers })).text();
}

scenario(
  "comments on a snapshot keep their lines while the agent edits on, and the next round shows what is new",
  async (box) => {
    const { host, id, edit, changes, about } = await sessionAtWork(box);
    assert.equal((await changes()).attachment, null);
    edit("a", "a line 10\n", "a ten\n");
    edit("b", "b line 10\n", "b ten\n");
    edit("c", "c line 10\n", "c ten\n");
    const { attachment: first } = await changes();
    assert.equal((await about(first, "/text?path=a")).text, read(join(box.project, "a")));

    edit("a", "a ten\n", "a 10\n");
    edit("b", "b line 1\n", "b top\nb line 1\n");
    edit("c", "c ten\n", "c line 10\n");
    await box.killServer();
    await box.start();
    await host.listed();
    const comments = [
      at(first, "a", 10, "Digits"),
      at(first, "b", 50, "Far from any hunk"),
      at(first, "c", 10, "Undo"),
    ];
    assert.equal((await box.api(`threads/${id}/draft`, { revision: 0, text: "", comments })).status, 200);
    await box.reply(id, "", { comments });
    const { text } = await host.next("wake/put", "delivered");
    assert.match(
      text,
      /### a:10\n```\na ten\n```\nDigits\n\n### b:50\n```\nb line 50\n```\nFar from any hunk/,
    );

    const { attachment: second } = await changes();
    const sinceReview = [["a", "removed a ten", "added a 10"], ["b", "added b top"], [
      "c",
      "removed c ten",
      "added c line 10",
    ]];
    assert.deepEqual(edits((await about(second, "/since")).diff), sinceReview);
    const { reviewed, carried } = await about(second);
    assert.equal(reviewed.sha256, first.sha256);
    assert.deepEqual(carried.map(({ text, now, is_changed }) => [text, now?.from, is_changed]), [
      ["Digits", 10, true],
      ["Far from any hunk", 51, false],
      ["Undo", undefined, true],
    ]);

    commit(box, {});
    const { attachment: since, base } = await changes("reviewed");
    assert.deepEqual([base, edits(await download(box, since))], ["reviewed", sinceReview]);
    await box.reply(id, "", {
      comments: [at(since, "a", 10, "Was better", { side: "old" }), at(since, "b", 30, "And this")],
    });
    assert.match((await host.next("wake/put", "delivered")).text, /```\na ten\n```[^]*```\nb line 29\n```/);
    assert.equal((await changes("reviewed")).attachment, null);
    assert.equal((await changes("uncommitted")).attachment, null);
  },
);

scenario("a verdict names its diff, and an Approve ends the comments before it", async (box) => {
  commit(box, { a: numbered("a") });
  const agent = await box.agent();
  let thread_id;
  async function round(line) {
    write(join(box.project, "a"), numbered("a").replace("a line 10\n", `${line}\n`));
    ({ thread_id } = await agent.send(":::review\nMerge?\n:::", { diff: "HEAD", reply_to: thread_id }));
    return (await box.thread(thread_id)).messages.at(-1);
  }
  const judge = ({ message_id, questions: [{ key }] }, verdict, comments?) =>
    box.reply(message_id, "", {
      questions: [{ key, revision: 0, answer: { selected: [verdict] } }],
      comments,
    });
  const carriedTo = async ({ attachments: [{ id }] }) =>
    (await box.api(`threads/${thread_id}/files/${id}`)).carried.map(({ text }) => text);

  const first = await round("one");
  await judge(first, "Request changes", [at(first.attachments[0], "a", 9, "Still open")]);
  const [second, third] = [await round("two"), await round("three")];
  assert.deepEqual(await carriedTo(third), ["Still open"]);
  assert.ok((await judge(second, "Approve")).body.includes(
    `Answer: Approve\nThis is about changes.diff as you sent it in ${second.message_id}. It does not cover the newer version in ${third.message_id}.`,
  ));
  assert.deepEqual(await carriedTo(third), []);
});

scenario("comments on a plan stand at their lines in its second version", async (box) => {
  const agent = await box.agent();
  const plan = (text) => [write(join(box.project, "plan.md"), text)];
  const { thread_id } = await agent.send("Plan", { attachments: plan("# Plan\n\nOne\n\nTwo\n") });
  const [first] = (await box.thread(thread_id)).messages[0].attachments;
  await box.reply(thread_id, "", {
    comments: [at(first, undefined, 3, "Why?"), at(first, undefined, 5, "No")],
  });
  await agent.send("Again", { reply_to: thread_id, attachments: plan("# Plan\n\nZero\n\nOne\n\n2\n") });
  const [{ id }] = (await box.thread(thread_id)).messages.at(-1).attachments;
  const { carried } = await box.api(`threads/${thread_id}/files/${id}`);
  assert.deepEqual(carried.map(({ now, is_changed }) => [now.from, is_changed]), [[5, false], [7, true]]);
  assert.equal(parseDiff((await box.api(`threads/${thread_id}/files/${id}/since`)).diff)[0].path, "plan.md");
});

scenario("ten rounds on twenty files take no more room than their distinct contents", async (box) => {
  const contents = new Set();
  const put = (i, text) => contents.add(read(write(join(box.project, `f${i}`), text)));
  const long = (i, round) => numbered(`file ${i}`).repeat(8).replace("line 30\n", `round ${round}\n`);
  for (let i = 0; i < 10; i++) put(i, long(i, "before"));
  const { id, changes } = await sessionAtWork(box);
  for (let i = 0; i < 20; i++) put(i, long(i, 0));
  for (let round = 1; round <= 10; round++) {
    put(round, long(round, round));
    put(round + 9, long(round + 9, round));
    await box.reply(id, "", { comments: [at((await changes()).attachment, "f0", 1, "Again")] });
  }
  const stored = filesIn(join(box.dir, "blobs"));
  const room = stored.reduce((sum, path) => sum + Deno.statSync(path).size, 0);
  const needed = [...contents].join("").length;
  assert.ok(room <= needed, `${room} bytes for ${needed}`);
});

scenario(
  "a snapshot that nobody commented on is swept after a day, and a delete erases them all",
  async (box) => {
    const { host, id, edit, changes } = await sessionAtWork(box);
    edit("a", "a line 10\n", "commented\n");
    await box.reply(id, "", { comments: [at((await changes()).attachment, "a", 10, "Why?")] });
    edit("b", "b line 10\n", "only looked at\n");
    await changes();
    assert.equal(box.holding("only looked at").length, 1);
    for (const mark of filesIn(join(box.dir, "blobs")).filter((path) => path.endsWith(".unused_since"))) {
      const dayEarlier = new Date(Number(Deno.statSync(mark).mtime) - 24 * 3_600_000 - 1_000);
      Deno.utimeSync(mark, dayEarlier, dayEarlier);
    }
    await box.ok(["restart"]);
    await until(() => !box.holding("only looked at").length, "the sweep");
    assert.deepEqual(box.holding("b line 30"), []);
    assert.equal(box.holding("a line 30").length, 1);

    await host.listed();
    await changes();
    await box.api(`threads/${id}/delete`, {});
    assert.deepEqual(["a line", "b line", "only looked at"].flatMap((text) => box.holding(text)), []);
  },
);

scenario(
  "a later round hides no deletion, mode or commit, and a tree that comes back is a new round",
  async (box) => {
    const { id, edit, changes, about } = await sessionAtWork(box);
    const factsSince = async (file) =>
      parseDiff((await about(file, "/since")).diff).map((each) => [each.path, ...factsOf(each)]);
    const review = (file, text) => box.reply(id, "", { comments: [at(file, "b", 10, text)] });
    const copy = write(join(box.project, "copy"), numbered("a"));
    edit("b", "b line 10\n", "b ten\n");
    const { attachment: first } = await changes();
    await review(first, "First");

    Deno.removeSync(join(box.project, "a"));
    const { attachment: second } = await changes();
    assert.deepEqual(await factsSince(second), [["copy", "renamed from a"]]);
    await review(second, "Bring it back");
    write(join(box.project, "a"), numbered("a"));
    assert.equal((await changes()).attachment.sha256, first.sha256);
    assert.deepEqual(await factsSince(first), [["a", "added"]]);
    assert.doesNotMatch((await review(first, "Thanks")).body, /an earlier version/);

    write(join(box.project, "d"), "New\n");
    box.git(box.project, "add", "d");
    box.git(box.project, "commit", "-qm", "Behind the review's back");
    assert.equal((await changes("uncommitted")).attachment.sha256, first.sha256);
    assert.deepEqual(edits(await download(box, (await changes("reviewed")).attachment)), [[
      "d",
      "added New",
    ]]);
    if (!POSIX) return;
    Deno.chmodSync(copy, 0o755);
    const [[commits], mode] = await factsSince((await changes("uncommitted")).attachment);
    assert.deepEqual([commits, mode], ["(other commits)", ["copy", "mode 100644 → 100755"]]);
  },
);

scenario(
  "pieces outlast a list that is missing for a while, and lost ones spoil no later round",
  async (box) => {
    const { host, id, edit, changes, about } = await sessionAtWork(box);
    edit("a", "a line 10\n", "never stored\n");
    await changes();
    await box.api(`threads/${id}/delete`, {});
    assert.deepEqual(box.holding("never stored"), []);

    const { attachment } = await changes();
    await box.reply(id, "", { comments: [at(attachment, "a", 10, "Why?")] });
    const list = join(box.dir, "blobs", `${attachment.sha256}.pieces`);
    Deno.renameSync(list, join(box.root, "away"));
    await box.ok(["restart"]);
    Deno.renameSync(join(box.root, "away"), list);
    assert.match(await download(box, attachment), /never stored/);

    Deno.removeSync(join(box.dir, "blobs", "pieces"), { recursive: true });
    edit("a", "never stored", "anew");
    await host.listed();
    const { attachment: next } = await changes();
    assert.equal((await about(next)).status, 200);
    await box.reply(id, "", { comments: [at(next, "a", 10, "Better")] });
  },
);

scenario(
  "a comment on a line that the second round removed says so, and is carried to the third",
  async (box) => {
    const { id, edit, changes, about } = await sessionAtWork(box);
    edit("a", "a line 10\n", "a ten\n");
    const { attachment: first } = await changes();
    await box.reply(id, "", { comments: [at(first, "a", 10, "Digits")] });
    edit("a", "a ten\n", "a 10\n");
    const { attachment: second } = await changes();
    const { body } = await box.reply(id, "", {
      comments: [at(first, "a", 10, "Was better"), at(second, "a", 30, "And this")],
    });
    edit("b", "b line 10\n", "b ten\n");
    const { carried } = await about((await changes()).attachment);
    assert.deepEqual([body.match(/^### .*/gm), carried.map(({ text, now }) => [text, now.from])], [
      ["### a:10 (an earlier version)", "### a:30"],
      [["Was better", 10], ["And this", 30]],
    ]);
  },
);

scenario(
  "on a default branch without a remote, a fix that is committed is still the second round",
  async (box) => {
    const { id, edit, changes, about } = await sessionAtWork(box);
    edit("a", "a line 10\n", "a ten\n");
    await box.reply(id, "", { comments: [at((await changes()).attachment, "a", 10, "Digits")] });
    edit("a", "a ten\n", "a 10\n");
    commit(box, {});
    const { attachment } = await changes();
    assert.deepEqual(edits((await about(attachment, "/since")).diff), [["a", "removed a ten", "added a 10"]]);

    box.git(box.project, "checkout", "-q", "--orphan", "other");
    commit(box, { a: "Another history\n" });
    box.git(box.project, "branch", "-M", "main");
    assert.equal((await changes()).attachment, null);
  },
);

scenario("work that was reviewed before the first commit still shows after it", async (box) => {
  const host = await liveSession(box);
  const changes = async () => (await box.api(`sessions/${host.id}/changes`, {})).attachment;
  write(join(box.project, "hello.txt"), "Bonjour\n");
  await box.reply(host.conversationId, "", { comments: [at(await changes(), "hello.txt", 1, "Say Salut")] });
  commit(box, { "hello.txt": "Salut\n" });
  assert.deepEqual(edits(await download(box, await changes())), [["hello.txt", "added Salut"]]);
});

scenario("a look at what is uncommitted neither dates the branch's diff nor moves its start", async (box) => {
  const { id, edit, changes } = await sessionAtWork(box);
  const review = async (file, path) =>
    (await box.reply(id, "", { comments: [at(file, path, 10, "Why?")] })).body;
  edit("a", "a line 10\n", "a ten\n");
  await review((await changes()).attachment, "a");
  commit(box, {});
  edit("b", "b line 10\n", "b ten\n");
  const { attachment: whole } = await changes();
  await review(whole, "b");
  const { attachment: uncommitted } = await changes("uncommitted");
  const again = await review(whole, "b");
  await review(uncommitted, "b");
  assert.deepEqual([again.match(/^### .*/m)[0], (await changes()).attachment.sha256], [
    "### b:10",
    whole.sha256,
  ]);
});
