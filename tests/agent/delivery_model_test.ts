/** Sessions that ask, wait, are woken, take over, crash and lose their connections, in any order. */
import assert from "node:assert/strict";
import FakeTimers from "@sinonjs/fake-timers";
import * as fc from "fast-check";
import { STEPS } from "../../core/delivery/machine.ts";
import { pruneWakes } from "../../inbox/delivery/wakes.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { threadView } from "../../inbox/threads/views.ts";
import { listDir } from "../../system/files.ts";
import { settle, World } from "../support/delivery_world.ts";
import { read } from "../support/files.ts";
import { ask } from "../support/questions.ts";
import { ROOT } from "../support/sandbox.ts";

/** One session has two processes, and the last is a script. */
const SESSIONS = ["../odd session", "../odd session", "other", "script"];
const WEIGHTS = {
  run: 14,
  step: 14,
  ask: 4,
  send: 5,
  wait: 5,
  cancel: 1,
  event: 2,
  drop: 2,
  restart: 1,
  kill: 2,
  clock: 3,
  prune: 1,
};

class Run extends World {
  processes = SESSIONS.map((session) => this.launch(session, session === "script"));
  /** Each text that the person sent to one asker: a word that is nowhere else, and who asked. */
  sent = [];
  /** The sessions that had no connection while time passed. Only their replies may go to another. */
  wasAway = new Set();

  get threads() {
    const { inbox } = this;
    const ids = inbox.index.linesAfter(0, -1).map(({ threadId }) => threadId);
    return [...new Set(ids)].map((id) => threadView(inbox, inbox.index.thread(id)));
  }

  async move(process, what) {
    if (what === 0) process.wire.moveToServer();
    if (what === 1) process.wire.moveToShim();
    if (what === 2) process.gates.shift()?.();
    await settle();
  }

  async runOut(processes, rounds = 200) {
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
  send(n) {
    const { threads } = this;
    const messages = threads[n % threads.length]?.messages.filter(({ author }) => author.session) ?? [];
    const open = messages.filter(({ questions }) => questions[0].state === "open").slice(-1 - n % 3);
    const word = ({ author }) =>
      this.sent[this.sent.push({ word: `<${this.sent.length}>`, asker: author.session }) - 1].word;
    const target = messages[n % messages.length];
    if (!target) return;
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

  async perform({ kind, i, n }) {
    const process = this.processes[i];
    const { threads } = this;
    const thread_id = threads[n % (threads.length + 1)]?.thread_id;
    process.refusal = { 8: "busy", 9: "dropped" }[n];
    if (kind === "step") await this.move(process, n % 3);
    if (kind === "run") await this.runOut([process], 1 + n % 5);
    if (kind === "ask") process.call("send_message", { body: ask("Well?", []), thread: `${n % 2}` });
    if (kind === "send") this.send(n);
    if (kind === "wait") process.call("wait_for_reply", { thread_id, timeout_seconds: 5 });
    if (kind === "cancel") { for (const call of process.calls) call.abort(); }
    if (kind === "event") process.tell(["busy", "idle", "idle", "input"][n % 4]);
    if (kind === "drop") process.wire.break();
    if (kind === "clock") await this.pass([100, 1_000, 4_000, 6_000, 21_000][n % 5]);
    if (kind === "prune") pruneWakes(this.inbox, Date.now(), 0);
    if (kind === "kill") {
      process.kill();
      this.processes[i] = this.launch(process.session, process.isScript);
    }
    if (kind === "restart") {
      for (const { wire } of this.processes) wire.break();
      await settle();
      this.reopen();
    }
    await settle();
  }

  /** No more faults, and every session is used again. */
  async drain() {
    for (let round = 0; round < 4; round++) {
      await this.runOut(this.processes.map((each) => Object.assign(each, { refusal: null })));
      for (const process of this.processes) {
        for (const event of ["input", "idle"]) process.tell(event);
        if (process.isScript) process.call("wait_for_reply", { timeout_seconds: 1 });
      }
      await settle();
      await this.runOut(this.processes);
      await this.pass(10_000);
    }
    await this.runOut(this.processes);
  }
}

const action = fc.record({
  kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  i: fc.nat(3),
  n: fc.nat(9),
});

Deno.test(
  "no reply is doubled, stranded or misaddressed",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    const endings = new Set();
    await fc.assert(
      fc.asyncProperty(
        fc.boolean(),
        fc.array(action, { minLength: 60, maxLength: 160, size: "max" }),
        async (canFind, all) => {
          const toFake = [
            "setTimeout",
            "clearTimeout",
            "setInterval",
            "clearInterval",
            "Date",
            "performance",
          ];
          const clock = FakeTimers.install({ toFake, now: Date.now() });
          using _clock = { [Symbol.dispose]: () => clock.uninstall() };
          using run = Object.assign(new Run(canFind), { clock });
          await settle();
          for (const each of all) await run.perform(each);
          await run.drain();
          assert.deepEqual([run.problems, run.logged], [[], []]);

          const replies = run.threads.flatMap(({ messages }) => messages).filter(({ deliveries }) =>
            deliveries
          );
          for (const { word, asker } of run.sent) {
            const got = run.got.filter(({ text }) => text.includes(word));
            const asNew = got.filter(({ how }) => how !== "repeat").map(({ session }) => session);
            assert.equal(new Set(asNew).size, asNew.length, `${word} was doubled`);
            for (const { session } of got.filter(({ session }) => session !== asker)) {
              assert.ok(
                run.wasAway.has(asker) && session !== "script",
                `${word} for ${asker} went to ${session}`,
              );
              endings.add("taken over");
            }
            const statuses = replies.find(({ body }) => body.includes(word)).deliveries.map(({ status }) =>
              status
            );
            assert.ok(
              statuses.every((status) => status === "delivered" || status === "unconfirmed"),
              `${word} is ${statuses}`,
            );
            assert.ok(got.length || statuses.includes("unconfirmed"), `${word} was lost`);
            for (
              const ending of [...got.map(({ how }) => how), ...statuses, statuses.length > 1 && "parts"]
            ) endings.add(ending);
          }
          pruneWakes(run.inbox, Date.now() + 60_000, Infinity);
          assert.deepEqual([...listDir(`${run.dir}/claims`), ...listDir(`${run.dir}/leases`)], []);
        },
      ),
      { seed: Number(Deno.env.get("INBOX_TEST_SEED") ?? 5), numRuns: 200 },
    );
    for (const ending of ["wake", "wait", "repeat", "unconfirmed", "taken over", "parts"]) {
      assert.ok(endings.has(ending), `no run ended in "${ending}"`);
    }
  },
);

Deno.test("the manual draws the machine's own steps", () => {
  const drawn = read(`${ROOT}/docs/agents.md`).match(/\w+ --> \w+: \w+/g);
  const steps = Object.entries(STEPS).flatMap(([step, { from, to }]) =>
    from.map((state) => `${state} --> ${to}: ${step}`)
  );
  assert.deepEqual(drawn?.sort(), steps.sort());
});
