/** What can happen in a world of deliveries: the actions of one generated run. */
import { join } from "node:path";
import * as fc from "fast-check";
import { pruneSettledClaims } from "../../inbox/delivery/wakes.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { threadView } from "../../inbox/threads/views.ts";
import { pruneLeases } from "../../store/lease.ts";
import { remove } from "../../system/files.ts";
import { settle, World } from "./delivery_world.ts";
import { ask } from "./questions.ts";

/** One session has two processes, and the last is a script. */
const SESSIONS = ["../odd session", "../odd session", "other", "script"];
/** Single steps seldom line up into the last two, which are several steps each. */
const WEIGHTS = {
  run: 14,
  step: 12,
  ask: 4,
  send: 4,
  wait: 4,
  cancel: 1,
  event: 2,
  drop: 2,
  restart: 1,
  kill: 2,
  clock: 3,
  prune: 1,
  resume: 2,
  backUp: 1,
  restore: 1,
  pauseAtReply: 2,
  takeOver: 2,
};

export const action = fc.record({
  kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  i: fc.nat(3),
  n: fc.nat(9),
});

export class Run extends World {
  processes = SESSIONS.map((session) => this.launch(session, session === "script"));
  /** Each text that the person sent to one asker: a word that is nowhere else, who asked, and what restores did to it. */
  sent = [];
  /** The sessions that had no connection while time passed. Only their replies may go to another. */
  wasAway = new Set();
  /** How many texts had been sent at the last backup. */
  backedUp;

  get threads() {
    return this.threadIds.map((id) => threadView(this.inbox, this.inbox.index.thread(id)));
  }

  get threadIds() {
    return [...new Set(this.inbox.index.linesAfter(0, -1).map(({ threadId }) => threadId))];
  }

  async move(process, what) {
    if (process.paused) return;
    if (what === 0) process.wire.moveToServer();
    if (what === 1) process.wire.moveToShim();
    if (what === 2) process.gates.shift()?.();
    await settle();
  }

  async runOut(processes, rounds = 200) {
    await settle();
    for (let busy; rounds-- && (busy = processes.filter(({ hasWork }) => hasWork)).length;) {
      for (const process of busy) for (const what of [0, 1, 2]) await this.move(process, what);
    }
  }

  async pass(time) {
    for (const session of SESSIONS) {
      if (!this.processes.some((each) => each.session === session && each.wire.joined)) {
        this.wasAway.add(session);
      }
    }
    this.clock.tick(time);
    await settle();
  }

  /** Answers some open questions of a thread, of whichever askers, or else writes to one message. */
  send(threadId, n) {
    if (!threadId) return;
    const thread = threadView(this.inbox, this.inbox.index.thread(threadId));
    const messages = thread.messages.filter(({ author }) => author.session);
    const open = messages.filter(({ questions }) => questions[0].state === "open").slice(-1 - n % 3);
    const word = ({ author }) =>
      this.sent[this.sent.push({ word: `<${this.sent.length}>`, asker: author.session }) - 1].word;
    const target = messages[n % messages.length];
    const questions = open.map((message) => (
      {
        message_id: message.message_id,
        key: message.questions[0].key,
        revision: 0,
        answer: { text: word(message) },
      }
    ));
    const words = open.length ? "" : word(target);
    sendReply(this.inbox, target.message_id, { idempotency_key: `${this.sent.length}`, questions, words });
  }

  ask(process, n) {
    process.call("send_message", { body: ask("Well?", []), thread: `${n % 2}` });
  }

  kill(i) {
    const { session, isScript } = this.processes[i];
    this.processes[i].kill();
    this.processes[i] = this.launch(session, isScript);
  }

  async restart(meanwhile) {
    for (const { wire } of this.processes) wire.break();
    await settle();
    this.reopen(meanwhile);
  }

  /** It asks, and waits or not. Some steps after the reply it is paused, often across a restart. */
  async pauseAtReply(process, n) {
    this.ask(process, n);
    await this.runOut([process]);
    const thread_id = this.inbox.index.linesAfter(0, -1).at(-1)?.threadId;
    if (n < 8) process.call("wait_for_reply", { thread_id, timeout_seconds: 15 });
    await this.runOut([process]);
    this.send(thread_id, 0);
    await this.runOut([process], n < 5 ? 0 : n % 3 + 1);
    process.paused = true;
    if (n % 4) await this.restart();
  }

  /** Those that are not paused come back, the others count as gone, and it waits or posts in each thread. */
  async takeOver(heir, n) {
    await this.pass(1_000);
    await this.runOut(this.processes);
    await this.pass(6_000);
    for (const thread_id of this.threadIds) {
      if (n % 3) heir.call("wait_for_reply", { thread_id, timeout_seconds: 5 });
      else heir.call("send_message", { body: ask("Mine?", []), reply_to: thread_id });
    }
    await this.runOut([heir]);
  }

  /** Into the same data folder, or into a new one, where no claim and no process of the old one is left. */
  async restoreInto({ isNew }) {
    const before = this.threadIds;
    await this.restart(() => {
      this.restore();
      if (isNew) remove(join(this.dir, "claims"));
    });
    if (isNew) { for (const i of SESSIONS.keys()) this.kill(i); }
    for (const id of before) if (!this.inbox.index.thread(id)) this.lostThreads.add(id);
    this.sent.forEach((each, i) => each[i < this.backedUp ? "wasRestored" : "wasRolledBack"] = true);
  }

  async perform({ kind, i, n }) {
    const process = this.processes[i];
    const ids = this.threadIds;
    const thread_id = ids[n % (ids.length + 1)];
    process.refusal = { 8: "busy", 9: "dropped" }[n];
    if (kind === "send") this.send(ids[n % ids.length], n);
    if (kind === "drop") process.wire.break();
    if (kind === "clock") await this.pass([100, 1_000, 4_000, 6_000, 21_000][n % 5]);
    if (kind === "prune") this.prune(Date.now());
    if (kind === "kill") this.kill(i);
    if (kind === "restart") await this.restart();
    if (kind === "resume") process.paused = false;
    if (kind === "backUp" && ids.length) {
      this.backUp();
      this.backedUp = this.sent.length;
    }
    if (kind === "restore" && this.backedUp) await this.restoreInto({ isNew: n % 2 === 0 });
    if (!process.paused) {
      if (kind === "step") await this.move(process, n % 3);
      if (kind === "run") await this.runOut([process], 1 + n % 5);
      if (kind === "ask") this.ask(process, n);
      if (kind === "wait") process.call("wait_for_reply", { thread_id, timeout_seconds: 5 });
      if (kind === "cancel") { for (const call of process.calls) call.abort(); }
      if (kind === "event") process.tell(["busy", "idle", "idle", "input"][n % 4]);
      if (kind === "pauseAtReply") await this.pauseAtReply(process, n);
      if (kind === "takeOver") await this.takeOver(process, n);
    }
    await settle();
  }

  /** It leaves no claim for its age, since nothing may depend on how long one is kept. */
  prune(now) {
    pruneLeases(this.dir, now);
    pruneSettledClaims(this.inbox, Infinity);
  }

  /** No more faults, and every session is used again. */
  async drain() {
    for (let round = 0; round < 4; round++) {
      await this.runOut(this.processes.map((each) => Object.assign(each, { refusal: null, paused: false })));
      for (const process of this.processes) {
        for (const event of ["input", "idle"]) process.tell(event);
        if (process.isScript) process.call("wait_for_reply", { timeout_seconds: 1 });
      }
      await this.runOut(this.processes);
      await this.pass(10_000);
    }
    await this.runOut(this.processes);
  }
}
