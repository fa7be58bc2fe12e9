/**
 * Several links on one session, as a model. The store, the leases, the claims and `deliver` are real;
 * the test decides who takes the next step, so a link that is not chosen is a paused one.
 */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { deliver } from "../../agent/delivery/deliver.ts";
import { setDelivery } from "../../inbox/delivery/steps.ts";
import { listDir } from "../../system/files.ts";
import { LEASE, Lease } from "../../store/lease.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { nextReply } from "../../inbox/delivery/wait.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { isStillDue, nextWake, pruneWakes } from "../../inbox/delivery/wakes.ts";
import { author, TemporaryInbox } from "../support/history.ts";

const session = "../odd session";
const microtasks = async () => {
  for (let i = 0; i < 20; i++) await null;
};

class World extends TemporaryInbox {
  now = 1e12;
  /** Each time the agent got a reply, and how. */
  got = [];
  replies = [];
  /** The replies that a link was killed on, after the host had them. */
  cutOff = new Set();
  thread = postMessage(this.inbox, { root: () => "/work", author: author(session), body: "?" }).message.id;
  links = [0, 1, 2].map(() => this.newLink());

  constructor(canFind) {
    super();
    this.canFind = canFind;
  }

  newLink() {
    return { lease: new Lease(this.dir, "pi", session, () => this.now), idle: true, gate: null, run: null };
  }

  /** Starts a delivery, or lets one pass its next gate. There is one before and after each effect. */
  async step(link, refuse) {
    link.refuse = refuse;
    if (link.gate) link.gate.resolve();
    else this.start(link);
    await microtasks();
  }

  start(link) {
    const due = nextWake(this.inbox, session);
    if (!due) return;
    const gate = () => (link.gate = Promise.withResolvers()).promise;
    const gated = (effect) => (...args) =>
      gate().then(() => effect(...args)).then((result) => gate().then(() => result));
    link.replyId = due.reply_id;
    const route = {
      dir: this.dir,
      lease: link.lease,
      isIdle: () => link.idle,
      record: {
        isDue: gated((attempt) => isStillDue(this.inbox, attempt)),
        report: gated((_, id, state) => setDelivery(this.inbox, id, session, state)),
      },
      host: {
        put: gated(({ reply_id }) =>
          link.refuse ? "dropped" : (this.got.push(["wake", reply_id]), "delivered")
        ),
        find: gated(({ reply_id }) => this.canFind ? this.count("wake", reply_id) > 0 : undefined),
      },
    };
    link.run = deliver(route, { ...due, session })
      .catch((error) => assert.equal(error, "killed")).finally(() => link.gate = null);
  }

  /** Nothing runs after a kill but the closing of its files. */
  async kill(i) {
    const link = this.links[i];
    if (link.gate && this.count("wake", link.replyId)) this.cutOff.add(link.replyId);
    link.gate?.reject("killed");
    await link.run;
    this.links[i] = this.newLink();
  }

  count(how, id) {
    return this.got.filter((each) => `${each}` === `${[how, id]}`).length;
  }

  /** An open wait takes a reply as soon as there is one for it. */
  serveWait() {
    const reply = this.waiting && nextReply(this.inbox, { session });
    if (!reply) return;
    this.got.push(["wait", reply.id]);
    setDelivery(this.inbox, reply.id, session, "delivered");
    this.toggleWait();
  }

  toggleWait() {
    this.waiting?.[Symbol.dispose]();
    this.waiting = this.waiting ? null : this.inbox.presence.wait(session, null);
  }

  async perform({ kind, i, n }) {
    const link = this.links[i];
    this.now += 10;
    if (kind === "step") { for (let more = n % 3; more >= 0; more--) await this.step(link, n > 7); }
    if (kind === "send") {
      const request = { idempotency_key: `${this.replies.length}`, words: "Yes" };
      this.replies.push(sendReply(this.inbox, this.thread, request).reply.message_id);
    }
    if (kind === "touch") {
      link.lease.touch();
      assert.ok(link.lease.renew(), "the latest touch wins");
      assert.deepEqual(this.links.filter(({ lease }) => lease.renew()), [link]);
    }
    if (kind === "renew") link.lease.renew();
    if (kind === "busy") link.idle = !link.idle;
    if (kind === "kill") await this.kill(i);
    if (kind === "wait") this.toggleWait();
    if (kind === "prune") pruneWakes(this.inbox, this.now);
    if (kind === "clock") this.now += [1, 6, 21, 3600, -6, -3600][n % 6] * 1000;
    this.serveWait();
  }

  /** Everything calms down: no more faults, and time passes. */
  async drain() {
    if (this.waiting) this.toggleWait();
    this.now += 2 * 3600_000 * 100;
    for (let round = 0; round < 20 * (this.replies.length + 1); round++) {
      for (const link of this.links) await this.step(Object.assign(link, { idle: true }), false);
    }
  }
}

const KINDS = { step: 12, send: 2, touch: 2, renew: 1, busy: 1, kill: 2, wait: 1, prune: 1, clock: 1 };
const action = fc.record({
  kind: fc.constantFrom(...Object.entries(KINDS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  i: fc.constantFrom(0, 0, 0, 1, 1, 2),
  n: fc.nat(9),
});

Deno.test(
  { name: "no reply is delivered twice or stranded", sanitizeOps: false, sanitizeResources: false },
  async () => {
    const seen = new Set();
    await fc.assert(
      fc.property(
        fc.boolean(),
        fc.array(action, { minLength: 30, maxLength: 90, size: "max" }),
        async (canFind, all) => {
          using world = new World(canFind);
          for (const each of all) await world.perform(each);
          await world.drain();
          for (const id of world.replies) {
            const [wakes, waits] = [world.count("wake", id), world.count("wait", id)];
            const [{ state }] = world.inbox.index.post(id).deliveries;
            assert.ok(wakes <= 1 && waits <= 1);
            // Only an agent that asks after a crash, before any link has recovered, reads it a second time.
            if (wakes && waits) assert.ok(world.cutOff.has(id));
            if (state === "unconfirmed") assert.ok(!canFind);
            else assert.ok(state === "delivered" && wakes + waits > 0, state);
            seen.add(
              world.cutOff.has(id) ? "cut off" : state === "unconfirmed" ? state : waits ? "wait" : "wake",
            );
          }
          pruneWakes(world.inbox, world.now + LEASE.stale);
          assert.deepEqual([...listDir(`${world.dir}/claims`), ...listDir(`${world.dir}/leases`)], []);
        },
      ),
      { seed: 5, numRuns: 300 },
    );
    assert.deepEqual(
      [...seen].sort(),
      ["cut off", "unconfirmed", "wait", "wake"],
      "every ending was reached",
    );
  },
);

Deno.test("a live holder keeps its lease against an older touch, until it is stale or released", () => {
  using temporary = new TemporaryInbox();
  let now = 1000;
  const [a, b] = [0, 1].map(() => new Lease(temporary.dir, "pi", "s", () => now));
  a.touch();
  now++;
  b.touch();
  assert.deepEqual([a.renew(), b.renew(), a.renew()], [true, true, false]);
  now += LEASE.stale - 1;
  assert.deepEqual([a.renew(), a.due], [false, 1]);
  now++;
  assert.deepEqual([a.renew(), b.renew()], [true, true]);
  a[Symbol.dispose]();
  assert.equal(a.renew(), false);
  b[Symbol.dispose]();
  assert.equal(a.renew(), true);
});
