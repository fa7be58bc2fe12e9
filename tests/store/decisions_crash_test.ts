/** Wherever a Send is cut short, the decisions agree with whether its reply was stored. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { instructionsFor } from "../../agent/instructions.ts";
import { deleteThread } from "../../inbox/threads/delete.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { filesIn, read } from "../support/files.ts";
import { TemporaryInbox } from "../support/history.ts";
import { QUEUE } from "../support/questions.ts";
import { swap } from "../support/swap.ts";

const [OLD, NEW] = ["Which queue? → SQS", "Which queue? → Redis"];
const folderOf = (temporary) => dirname(temporary.logOf());
const decisionsOf = (temporary) => temporary.inbox.decisions.in(basename(folderOf(temporary))).decisions;
const kept = (temporary) => decisionsOf(temporary).map(({ text }) => text);
const told = ({ dir }) => instructionsFor(dir, () => "/work").match(/Which queue\? → \w+/g) ?? [];

/** Keeps the old decision and asks again. Returns that thread, a Send that replaces the decision, and one that forgets it. */
function askAgain(temporary) {
  function send({ id, questions: [{ key }] }, choice, replaces) {
    const answer = { selected: [choice], remember: true, replaces };
    sendReply(temporary.inbox, id, { idempotency_key: id, questions: [{ key, revision: 0, answer }] });
  }
  send(temporary.post(QUEUE), "SQS");
  const again = temporary.post(QUEUE);
  const [{ id }] = decisionsOf(temporary);
  return {
    threadId: again.id,
    send: () => send(again, "Redis", id),
    forget: () => sendReply(temporary.inbox, again.id, { idempotency_key: "k", words: "No", forgets: [id] }),
  };
}

/** Cuts a Send short at each of its steps. `wanted` is what the decisions are once its reply is stored. */
function crashAtEachStep(sendOf, wanted) {
  using temporary = new TemporaryInbox();
  const asked = askAgain(temporary);
  // What a kill leaves is the files as they are at that moment.
  const crashes = [];
  function snapshot(result) {
    const path = join(temporary.dir, `crash-${crashes.length}`);
    cpSync(folderOf(temporary), path, { recursive: true });
    crashes.push(path);
    return result;
  }
  {
    using _write = swap(
      Deno.FsFile.prototype,
      "writeSync",
      (real, bytes) => snapshot(real(bytes.subarray(0, 400))),
    );
    using _rename = swap(Deno, "renameSync", (real, ...paths) => snapshot(real(...paths)));
    sendOf(asked)();
  }

  const outcomes = new Set();
  for (const path of crashes) {
    using after = new TemporaryInbox();
    let toldAtOnce;
    const { index } = after.reopen(() => {
      cpSync(path, folderOf(after), { recursive: true });
      toldAtOnce = told(after);
    });
    const isSent = index.replies(asked.threadId, 0).length > 0;
    outcomes.add(isSent);
    assert.deepEqual([toldAtOnce, told(after), kept(after)], Array(3).fill(isSent ? wanted : [OLD]), path);
    assert.deepEqual(filesIn(folderOf(after)).map((file) => basename(file)), [
      "decisions.jsonl",
      "log.jsonl",
    ]);
  }
  assert.deepEqual([...outcomes], [false, true]);
}

Deno.test({ name: "a crash at any step of a Send keeps both or neither", sanitizeOps: false }, () => {
  crashAtEachStep(({ send }) => send, [NEW]);
});

Deno.test({
  name: "a crash in a Send that forgets the last decision does both or neither",
  sanitizeOps: false,
}, () => {
  crashAtEachStep(({ forget }) => forget, []);
});

Deno.test({ name: "a write that fails in a Send keeps both or neither", sanitizeOps: false }, () => {
  using temporary = new TemporaryInbox();
  const { threadId, send } = askAgain(temporary);
  const fail = () => assert.fail("Input/output error");
  {
    // The disk fails from the reply's line on, so nothing could be put back.
    let isBroken = false;
    using _write = swap(Deno.FsFile.prototype, "writeSync", (real, bytes) => {
      isBroken ||= new TextDecoder().decode(bytes).includes('"kind":"reply"');
      return isBroken ? fail() : real(bytes);
    });
    assert.throws(send, { code: "write_failed" });
  }
  assert.deepEqual([kept(temporary), told(temporary)], [[OLD], [OLD]]);
  assert.ok(!filesIn(folderOf(temporary)).some((path) => read(path).includes(NEW)));
  {
    using _rename = swap(
      Deno,
      "renameSync",
      (real, from, to) => basename(to) === "decisions.jsonl" ? fail() : real(from, to),
    );
    send();
  }
  assert.deepEqual([kept(temporary), told(temporary)], [[NEW], [NEW]]);
  deleteThread(temporary.inbox, threadId);
  assert.deepEqual([kept(temporary), told(temporary)], [[NEW], [NEW]]);
});
