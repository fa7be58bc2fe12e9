/** Properties of the history, over generated operations on real files. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { InboxError } from "../../core/errors.ts";
import { applyLine } from "../../core/thread/apply_line.ts";
import { report } from "../../inbox/delivery/steps.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { projectOf } from "../../inbox/threads/find.ts";
import { listProjects, listSections } from "../../inbox/threads/list.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { resolveThread } from "../../inbox/threads/resolve.ts";
import { saveDraft } from "../../inbox/threads/save_draft.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { setSeen } from "../../inbox/threads/set_seen.ts";
import { threadView } from "../../inbox/threads/views.ts";
import { remove } from "../../system/files.ts";
import { filesIn, read, write } from "../support/files.ts";
import { author, TemporaryInbox } from "../support/history.ts";
import { ask, QUEUE } from "../support/questions.ts";

const BODIES = ["Just news 😀", QUEUE, `${ask("A?")}\n${ask("A?")}`, ask("Name?", [])];
const WEIGHTS = {
  post: 3,
  follow: 2,
  pick: 3,
  send: 3,
  draft: 3,
  seen: 1,
  resolve: 2,
  deliver: 1,
  delete: 1,
  purge: 1,
};
const FAULTS = [
  "restart",
  "lose the index",
  "garble the index",
  "kill before the index",
  "kill before tidying",
];
const operations = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
    a: fc.nat(50),
    b: fc.nat(50),
    text: fc.string({ unit: "binary", maxLength: 6 }),
    fault: fc.constantFrom(...FAULTS, ...Array(20).fill(null)),
  }),
  { minLength: 4, maxLength: 30, size: "max" },
);

/** Runs one operation. A send is made twice, and the second has to replay. */
function perform(inbox, { kind, a, b, text }, n) {
  const { index } = inbox;
  const posts = index.linesAfter(0, -1).filter(({ kind }) => kind === "message" || kind === "reply");
  const post = posts[a % posts.length];
  const twice = (send, idOf) => {
    const [first, cursor, second] = [send(), index.cursor(), send()];
    assert.deepEqual([idOf(second), second.replayed, index.cursor()], [idOf(first), true, cursor]);
  };
  if (!post || kind === "post" || kind === "follow") {
    const follows = post && kind === "follow" &&
      { reply_to: post.id, supersedes: b % 3 || post.kind === "reply" ? [] : [post.id] };
    const input = {
      root: () => `/project${a % 2}`,
      author: author(`s${b % 3}`),
      body: `${BODIES[b % 4]}\n${text}`,
      thread: a % 3 ? undefined : "named",
      idempotency_key: `k${n}`,
      ...follows,
    };
    return twice(() => postMessage(inbox, input), ({ message }) => message.id);
  }
  const thread = index.thread(post.threadId);
  const question = threadView(inbox, thread).messages.flatMap((message) => message.questions).at(-1 - b % 2);
  const answer = question?.kind === "text"
    ? { text: `x${text}` }
    : { selected: [question?.choices[b % 2].label], note: text };
  const entry = question &&
    { message_id: question.message_id, key: question.key, revision: question.revision, answer };
  switch (kind) {
    case "pick":
      return entry && savePicks(inbox, entry.message_id, [{ ...entry, answer: a % 4 ? answer : null }]);
    case "send": {
      const request = {
        idempotency_key: `k${n}`,
        words: `w${text}`,
        questions: entry && a % 2 ? [entry] : [],
        draft_revision: thread.draftRevision + [0, 0, -1, 1][b % 4],
      };
      return twice(() => sendReply(inbox, post.id, request), ({ reply }) => reply.message_id);
    }
    case "draft":
      return saveDraft(inbox, thread.id, { revision: thread.draftRevision, text });
    case "seen":
      return setSeen(inbox, thread.id, b);
    case "resolve":
      return resolveThread(inbox, inbox.index.thread(thread.id), [null, "agent", "person"][b % 3]);
    case "deliver":
      return report(inbox, {
        reply_id: index.posts(thread.id).at(-1).id,
        session: `s${b % 3}`,
        attempt: 0,
        step: a % 2 ? "confirm" : "lose",
      }, {});
    case "delete":
      return deleteThread(inbox, thread.id);
    default:
      return b % 3 || deleteProject(inbox, projectOf(inbox, thread.id).id);
  }
}

async function attempt(inbox, operation, n) {
  const cursor = inbox.index.cursor();
  try {
    await perform(inbox, operation, n);
  } catch (error) {
    if (!(error instanceof InboxError) || error.status !== 409) throw error;
    assert.equal(inbox.index.cursor(), cursor, "a refusal writes nothing");
  }
}

async function view(inbox) {
  const { index, history } = inbox;
  const sections = await listSections(inbox, { limit: 1000 });
  const all = {
    cursor: index.cursor(),
    damaged: history.indexer.damaged,
    projects: listProjects(inbox),
    sections,
    threads: sections.flatMap(({ threads }) => threads).map((row) =>
      threadView(inbox, index.thread(row.thread_id))
    ),
    owed: ["s0", "s1", "s2"].map((session) => index.owedTo(session).map(({ id }) => id)),
  };
  // Who is here depends on the clock, and is not stored.
  const stored = (key, value) =>
    key === "agent_status" || (key === "status" && ["turn", "gone"].includes(value)) ? undefined : value;
  return JSON.parse(JSON.stringify(all, stored));
}

const filesEnding = (dir, ending) => filesIn(dir).filter((path) => ending.test(path));
const linesIn = (dir) =>
  filesEnding(dir, /\.jsonl$/).flatMap((path) =>
    read(path).split("\n").filter(Boolean).map((line) => JSON.parse(line))
  );

/** The index holds every line of the files and no other, and each thread as applying its lines gives it. */
function checkAgainstLines({ dir, inbox: { index } }) {
  const lines = linesIn(dir).sort((a, b) => a.seq - b.seq);
  const names = (all) => all.map(({ seq, kind, id }) => `${seq} ${kind} ${id}`);
  assert.deepEqual(names(index.linesAfter(0, -1)), names(lines));
  // A pointer to a picks line that a Send has used up is never followed.
  // The index stores JSON, which leaves out a field that is undefined.
  const plain = (posts) => JSON.parse(JSON.stringify(posts.map(({ picksSeq: _, ...post }) => post)));
  for (
    const [id, own] of Map.groupBy(
      lines.filter(({ record }) => record.thread_id),
      ({ record }) => record.thread_id,
    )
  ) {
    let thread;
    const posts = new Map();
    for (const line of own) {
      const change = applyLine(Object.freeze(thread), line, (id) => Object.freeze(posts.get(id)));
      thread = change.thread;
      for (const post of change.posts) posts.set(post.id, post);
    }
    assert.deepEqual([index.thread(id), plain(index.posts(id))], [thread, plain([...posts.values()])]);
  }
}

/** Runs an operation, and then leaves the files as that fault would. */
async function attemptWithFault(temporary, operation, n) {
  const { dir } = temporary;
  const saved = (ending) => filesEnding(dir, ending).map((path) => [path, Deno.readFileSync(path)]);
  const lost = { "kill before the index": /index\.sqlite/, "kill before tidying": /index\.sqlite|unsent/ };
  // Only a Send and a delete tidy unsent text after their line is written.
  const fault = operation.fault === "kill before tidying" && /pick|draft/.test(operation.kind)
    ? null
    : operation.fault;
  temporary.inbox.history.indexer.file.commit();
  const earlier = lost[fault] ? saved(lost[fault]) : [];
  await attempt(temporary.inbox, operation, n);
  if (!fault) return;
  const live = await view(temporary.inbox);
  temporary.reopen(() => {
    for (const [path, bytes] of saved(/index\.sqlite/)) {
      if (fault === "garble the index") write(path, bytes.fill(0x55, (operation.a % 8) * 4096));
      else if (fault !== "restart") remove(path);
    }
    for (const [path, bytes] of earlier) write(path, bytes);
  });
  assert.deepEqual(await view(temporary.inbox), live, fault);
}

const options = { sanitizeOps: false, sanitizeResources: false };

Deno.test(
  "after any operations, kills and lost indexes, the view is what the lines give and no seq is used twice",
  options,
  async () => {
    await fc.assert(
      fc.asyncProperty(operations, async (all) => {
        using temporary = new TemporaryInbox();
        const uses = new Map();
        for (const [n, operation] of all.entries()) {
          const highest = Math.max(0, ...uses.keys());
          await attemptWithFault(temporary, operation, n);
          checkAgainstLines(temporary);
          for (const { seq, kind, id, at } of linesIn(temporary.dir)) {
            assert.ok(uses.has(seq) || seq > highest, `seq ${seq} is new and highest`);
            assert.equal(uses.getOrInsert(seq, `${kind} ${id} ${at}`), `${kind} ${id} ${at}`);
          }
        }
        const live = await view(temporary.inbox);
        using fresh = new TemporaryInbox();
        fresh.reopen(() =>
          cpSync(join(temporary.dir, "projects"), join(fresh.dir, "projects"), { recursive: true })
        );
        assert.deepEqual(await view(fresh.inbox), live);
        // A rebuild would hide a wrong write to the index, so none may happen without a cause.
        if (all.every(({ fault }) => fault !== "garble the index")) assert.deepEqual(temporary.logged, []);
      }),
      { seed: 3, numRuns: 120 },
    );
  },
);

/** Cuts the one log, then checks what it reads as, before and after the next append. */
async function checkCut(temporary, path, bytes, cut) {
  const { index, history } = temporary.reopen(() => write(path, bytes.subarray(0, cut)));
  // A line that lacks only its newline counts.
  const whole = bytes.subarray(0, cut + 1).filter((byte) => byte === 0x0a).length;
  assert.deepEqual([index.linesAfter(0, -1).length, history.indexer.damaged], [whole, []]);
  const message = temporary.post("After the crash 😀", { root: () => "/project0" });
  const live = await view(temporary.inbox);
  temporary.reopen(() => Deno.utimeSync(path, 0, 0));
  assert.deepEqual(await view(temporary.inbox), live);
  assert.equal(temporary.inbox.history.read(message).record.body, "After the crash 😀");
}

Deno.test("a log cut anywhere recovers, and the next append reads back whole", options, async () => {
  await fc.assert(
    fc.asyncProperty(operations, fc.nat(), async (all, at) => {
      using temporary = new TemporaryInbox();
      for (const [n, operation] of all.entries()) {
        if (!n || !/pick|draft/.test(operation.kind)) {
          await attempt(temporary.inbox, { ...operation, a: operation.a * 2 }, n);
        }
      }
      const path = temporary.logOf("/project0");
      remove(join(path, "..", "unsent"));
      const bytes = Deno.readFileSync(path);
      await checkCut(temporary, path, bytes, at % (bytes.length + 1));
    }),
    { seed: 4, numRuns: 60 },
  );
});

Deno.test("a short log recovers from a cut at every single byte", options, async () => {
  using temporary = new TemporaryInbox();
  const message = temporary.post("é😀", { root: () => "/project0" });
  sendReply(temporary.inbox, message.id, { idempotency_key: "k", words: "日本" });
  const path = temporary.logOf("/project0");
  const bytes = Deno.readFileSync(path);
  for (let cut = 0; cut <= bytes.length; cut++) await checkCut(temporary, path, bytes, cut);
});

Deno.test("a write to a long thread reads only the lines that it needs", options, () => {
  using temporary = new TemporaryInbox();
  const first = temporary.post(QUEUE);
  const [line] = linesIn(temporary.dir);
  const more = Array.from(
    { length: 5_000 },
    (_, i) => `${JSON.stringify({ ...line, seq: i + 2, id: `msg_${i}` })}\n`,
  );
  const inbox = temporary.reopen(() => write(temporary.logOf(), read(temporary.logOf()) + more.join("")));

  const { parse } = JSON;
  let parsed = 0;
  JSON.parse = (text) => (parsed += text.length, parse(text));
  try {
    temporary.post("More", { reply_to: first.id, supersedes: ["msg_7"] });
    const entry = { key: line.record.questions[0].key, revision: 0, answer: { selected: ["SQS"] } };
    savePicks(inbox, "msg_9", [entry]);
    saveDraft(inbox, first.id, { revision: 0, text: "Yes" });
    const { reply } = sendReply(inbox, "msg_9", {
      idempotency_key: "k",
      questions: [{ ...entry, revision: 1 }],
    });
    report(inbox, { reply_id: reply.message_id, session: "s", attempt: 0, step: "confirm" }, {});
    resolveThread(inbox, inbox.index.thread(first.id), "person");
  } finally {
    JSON.parse = parse;
  }
  assert.ok(parsed < 100_000, `${parsed} characters were parsed, of ${more.join("").length}`);
  assert.equal(inbox.index.thread(first.id).closed.open, 4_999);
});
