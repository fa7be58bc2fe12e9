/** Properties of the store, over generated operations on real files. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InboxError } from "../../core/errors.ts";
import { setDelivery } from "../../inbox/delivery/deliveries.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { markSeen, resolveThread, saveDraft } from "../../inbox/threads/save_draft.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { projectsView, sectionsView, threadView } from "../../inbox/threads/views.ts";
import { ask, filesIn, QUEUE, read } from "../support/sandbox.ts";
import { author, TemporaryStore } from "../support/store.ts";

const BODIES = ["Just news 😀", QUEUE, `${ask("A?")}\n${ask("A?")}`, ask("Name?", [])];
const KINDS = [
  "post",
  "post",
  "post",
  "follow",
  "pick",
  "pick",
  "send",
  "send",
  "draft",
  "seen",
  "resolve",
  "deliver",
  "delete",
  "delete project",
];
const operations = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    a: fc.nat(50),
    b: fc.nat(50),
    text: fc.string({ unit: "binary", maxLength: 6 }),
  }),
  { minLength: 4, maxLength: 30, size: "max" },
);

/** Runs one operation. A send is made twice, and the second has to replay. */
function perform(store, { kind, a, b, text }, n) {
  const posts = [...store.catalog.books.values()].flatMap((book) => book.posts);
  const post = posts[a % posts.length];
  const twice = (send, idOf) => {
    const [first, cursor, second] = [send(), store.cursor, send()];
    assert.deepEqual([idOf(second), second.replayed, store.cursor], [idOf(first), true, cursor]);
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
    return twice(() => postMessage(store, input), ({ message }) => message.id);
  }
  const { thread } = post;
  const question = threadView(store, thread).messages.flatMap((message) => message.questions).at(-1 - b % 2);
  const answer = question?.kind === "text"
    ? { text: `x${text}` }
    : { selected: [question?.choices[b % 2].label], note: text };
  const entry = question &&
    { message_id: question.message_id, key: question.key, revision: question.revision, answer };
  switch (kind) {
    case "pick":
      return entry && savePicks(store, entry.message_id, [{ ...entry, answer: a % 4 ? answer : null }]);
    case "send": {
      const request = {
        idempotency_key: `k${n}`,
        words: `w${text}`,
        questions: entry && a % 2 ? [entry] : [],
        draft_revision: thread.draftRevision - b % 2,
      };
      return twice(() => sendReply(store, post.id, request), ({ reply }) => reply.message_id);
    }
    case "draft":
      return saveDraft(store, thread, { revision: thread.draftRevision, text });
    case "seen":
      return markSeen(store, thread, b);
    case "resolve":
      return resolveThread(store, thread, [null, "agent", "person"][b % 3]);
    case "deliver":
      return setDelivery(store, thread.posts.at(-1).id, `s${b % 3}`, a % 2 ? "delivered" : "unconfirmed");
    case "delete":
      return deleteThread(store, thread);
    default:
      return b % 3 || deleteProject(store, store.catalog.book(thread.log));
  }
}

function attempt(store, operation, n) {
  const cursor = store.cursor;
  try {
    perform(store, operation, n);
  } catch (error) {
    if (!(error instanceof InboxError) || error.status !== 409) throw error;
    assert.equal(store.cursor, cursor, "a refusal writes nothing");
  }
}

function view(store) {
  const sections = sectionsView(store, store.catalog.shelf, { limit: 1000 });
  return JSON.parse(JSON.stringify(
    {
      cursor: store.cursor,
      journal: store.catalog.journal.map(({ seq, kind, id }) => [seq, kind, id]),
      damaged: store.damaged,
      projects: projectsView(store),
      sections,
      threads: sections.flatMap(({ threads }) => threads).map(({ thread_id }) =>
        threadView(store, store.catalog.thread(thread_id))
      ),
      owed: ["s0", "s1", "s2"].map((session) =>
        store.catalog.addressees.owed(session).map(({ reply }) => reply.id)
      ),
      // Who is here depends on the clock, and is not stored.
    },
    (key, value) =>
      key === "agent_status" || (key === "status" && ["turn", "gone"].includes(value)) ? undefined : value,
  ));
}

Deno.test("reopening from disk equals the live view, and each seq is new and higher", async () => {
  await fc.assert(
    fc.property(operations, (all) => {
      using temporary = new TemporaryStore();
      let highest = 0;
      for (const [n, operation] of all.entries()) {
        attempt(temporary.store, operation, n);
        assert.ok(temporary.store.cursor >= highest);
        highest = temporary.store.cursor;
        if (n % 7 === 6 || n === all.length - 1) {
          assert.deepEqual(view(temporary.store), view(temporary.reopen()));
        }
      }
      const logs = filesIn(temporary.dir).filter((path) => path.endsWith(".jsonl"));
      const seqs = logs.map((path) => read(path).trim().split("\n").map((line) => JSON.parse(line).seq));
      for (const each of seqs) assert.deepEqual(each, each.toSorted((a, b) => a - b));
      assert.equal(new Set(seqs.flat()).size, seqs.flat().length);
    }),
    { seed: 3, numRuns: 120 },
  );
});

/** Cuts the one log, then checks what it reads as, before and after the next append. */
function checkCut(temporary, path, bytes, cut) {
  Deno.writeFileSync(path, bytes.subarray(0, cut));
  // A line that lacks only its newline counts.
  const whole = bytes.subarray(0, cut + 1).filter((byte) => byte === 0x0a).length;
  const store = temporary.reopen();
  assert.deepEqual([store.catalog.journal.length, store.damaged], [whole, []]);
  const { message } = postMessage(store, {
    root: () => "/project0",
    author: author("s0"),
    body: "After the crash 😀",
  });
  const live = view(store);
  assert.deepEqual(view(temporary.reopen()), live);
  assert.equal(
    temporary.store.read(temporary.store.catalog.post(message.id)).record.body,
    "After the crash 😀",
  );
}

Deno.test("a log cut anywhere recovers, and the next append reads back whole", async () => {
  await fc.assert(
    fc.property(operations, fc.nat(), (all, at) => {
      using temporary = new TemporaryStore();
      for (const [n, operation] of all.entries()) {
        attempt(temporary.store, { ...operation, a: operation.a * 2 }, n);
      }
      const { path } = temporary.store.bookAt("/project0").log;
      const bytes = Deno.readFileSync(path);
      checkCut(temporary, path, bytes, at % (bytes.length + 1));
    }),
    { seed: 4, numRuns: 60 },
  );
});

Deno.test("a short log recovers from a cut at every single byte", () => {
  using temporary = new TemporaryStore();
  const { message } = postMessage(temporary.store, {
    root: () => "/project0",
    author: author("s0"),
    body: "é😀",
  });
  sendReply(temporary.store, message.id, { idempotency_key: "k", words: "日本" });
  const bytes = Deno.readFileSync(message.log.path);
  for (let cut = 0; cut <= bytes.length; cut++) checkCut(temporary, message.log.path, bytes, cut);
});
