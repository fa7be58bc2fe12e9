/** Comments on lines, through the routes and the terminal. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { ask } from "../support/questions.ts";
import { COMMENTS_TEXT, GUIDE, workToReview } from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";

const filesOf = async (box, { thread_id }) =>
  (await box.thread(thread_id)).messages.flatMap(({ attachments }) => attachments);
const commentsOn = ({ sha256 }) => [
  { sha256, path: "src/retry.ts", from: 3, to: 3, text: "Eight is a lot." },
  { sha256, path: "src/retry.ts", side: "old", from: 12, to: 12, text: "Was this too quick?" },
  { sha256, path: "src/backoff.ts", side: "new", from: 2, to: 4, text: "Cap it at 30 s." },
];

scenario("comments outlive a kill, go alone, and reach the author of the file they are on", async (box) => {
  workToReview(box);
  const [author, other] = [await box.agent(), await box.agent()];
  const sent = await author.send(GUIDE.replace("- src/retry.ts", "- src/retry.ts\n- src/gone.ts"), {
    diff: "HEAD",
  });
  assert.deepEqual(sent.warnings, ['Line 7: "src/gone.ts" names no file of the diff.']);
  const { thread_id } = sent;
  const comments = commentsOn((await filesOf(box, sent))[0]);
  await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "", comments });
  await box.killServer();
  await box.start();
  assert.deepEqual([(await box.thread(thread_id)).draft.comments, (await box.rows())[0].has_draft], [
    comments,
    true,
  ]);

  const asked = await other.send(ask("Also this?"), { reply_to: thread_id });
  const questions = [{ key: asked.questions[0].key, revision: 0, answer: { selected: ["No"] } }];
  await box.reply(asked.message_id, "", { comments, questions, draft_revision: 1 });
  assert.equal((await author.wait({})).reply.body, COMMENTS_TEXT);
  assert.match((await other.wait({})).reply.body, /Answer: No/);
  await box.reply(thread_id, "", { comments: comments.slice(0, 1) });
  assert.equal((await author.wait({})).reply.body, COMMENTS_TEXT.split("\n\n", 2).join("\n\n"));
  assert.equal((await box.thread(thread_id)).draft.comments, undefined);
  assert.deepEqual([(await box.rows("q=quick")).length, (await box.rows("q=MOST_TRIES")).length], [1, 0]);
  await box.api(`threads/${thread_id}/delete`, {});
  assert.deepEqual([...box.holding("too quick"), ...box.holding("MOST_TRIES")], []);
});

scenario("a comment on lines that the attachment does not hold is refused", async (box) => {
  workToReview(box);
  const agent = await box.agent();
  write(join(box.project, "x.bin"), "\0");
  const elsewhere = await filesOf(box, await agent.send("Other", { attachments: ["deno.lock"] }));
  const sent = await agent.send("Look", { diff: "HEAD", attachments: ["docs/notes.txt", "x.bin"] });
  const [notes, binary, diff] = await filesOf(box, sent);
  const retry = { sha256: diff.sha256, path: "src/retry.ts" };
  for (
    const wrong of [
      { ...retry, from: 6, to: 16 },
      { ...retry, from: 3, to: 2 },
      { ...retry, from: 0 },
      { ...retry, to: 2 ** 50 },
      { ...retry, text: " " },
      { ...retry, path: "src/backoff.ts", side: "old" },
      { ...retry, path: "nope.ts" },
      { sha256: diff.sha256 },
      { sha256: notes.sha256, to: 4 },
      { sha256: notes.sha256, side: "old" },
      { sha256: binary.sha256 },
      { sha256: elsewhere[0].sha256 },
    ]
  ) {
    const comments = [{ from: 1, to: 1, text: "x", ...wrong }];
    const results = [
      await box.api(`threads/${sent.thread_id}/draft`, { revision: 0, text: "", comments }),
      await box.api(`messages/${sent.thread_id}/reply`, { idempotency_key: "k", comments }),
    ];
    assert.deepEqual(results.map(({ status }) => status), [422, 422], JSON.stringify(wrong));
  }
});

scenario("after a file's first comment, a draft's new ones are checked without reading it", async (box) => {
  workToReview(box);
  const sent = await (await box.agent()).send("Look", { diff: "HEAD" });
  const [diff] = await filesOf(box, sent);
  const save = async (revision, comments) =>
    (await box.api(`threads/${sent.thread_id}/draft`, { revision, text: "", comments })).status;
  const [first, ...others] = commentsOn(diff);
  assert.equal(await save(0, [first]), 200);
  assert.equal(await save(1, [{ ...first, to: 99 }]), 422);
  // With its pieces gone, any attempt to read it is refused.
  Deno.removeSync(join(box.dir, "blobs", "pieces"), { recursive: true });
  assert.equal(await save(1, others), 200);
  assert.equal(await save(2, Array(500).fill(first)), 200);
});

scenario("a comment names its file's own path and lines, however that was saved", async (box) => {
  const agent = await box.agent();
  const text = "\ufeff10%\r50%\r100%\r\n```\r\nthird";
  const attachments = ["api/run.log", "web/run.log"].map((name) => write(join(box.project, name), text));
  const sent = await agent.send("Logs", { attachments });
  const [, { sha256, id }] = await filesOf(box, sent);
  await box.reply(sent.thread_id, "", {
    comments: [{ sha256, attachment_id: id, from: 2, to: 3, text: "Here" }],
  });
  assert.equal(
    (await agent.wait({})).reply.body,
    `## Comments\n\n### ${join("web", "run.log")}:2-3\n\`\`\`\`\n\`\`\`\nthird\n\`\`\`\`\nHere`,
  );
});

scenario("inbox send takes a diff, and inbox show prints it with its comments", async (box) => {
  workToReview(box);
  write(join(box.project, "escape.txt"), "\x1b]0;title\x07\n");
  const sent = JSON.parse(await box.ok(["send", "--diff", "HEAD", "--json"], { input: GUIDE }));
  const [first, second] = commentsOn((await filesOf(box, sent))[0]);
  await box.reply(sent.thread_id, "", { comments: [first] });
  await box.api(`threads/${sent.thread_id}/draft`, { revision: 0, text: "", comments: [second] });
  const shown = await box.ok(["show", sent.thread_id]);
  for (
    const part of [
      "── Retries\n\nsrc/retry.ts  +2 -2\n",
      " 3    - const MOST_TRIES = 3;\n    3 + const MOST_TRIES = 8;\n  ┃ You, on src/retry.ts:3:\n  ┃ Eight is a lot.\n",
      "sleep(500);\n  ┃ You, on src/retry.ts:12 (before the change), not sent:\n",
      "── Other changes\n\ndeno.lock  +1 -1 · a lock file, not shown\n",
      "+ ⟨U+001B⟩]0;title⟨U+0007⟩",
    ]
  ) assert.ok(shown.includes(part), `${part}\nin\n${shown}`);
});
