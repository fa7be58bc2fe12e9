/** Sessions that ask, wait, are woken, take over, pause and crash, around restarts and restores, in any order. */
import assert from "node:assert/strict";
import FakeTimers from "@sinonjs/fake-timers";
import * as fc from "fast-check";
import { STEPS } from "../../core/delivery/machine.ts";
import { listDir } from "../../system/files.ts";
import { action, Run } from "../support/delivery_run.ts";
import { settle } from "../support/delivery_world.ts";
import { read } from "../support/files.ts";
import { ROOT } from "../support/sandbox.ts";

const FAKED = ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"];
/** Each must come up in some run, or the model has stopped reaching it. */
const ENDINGS = [
  "wake",
  "wait",
  "repeated wake",
  "repeated wait",
  "unconfirmed",
  "taken over",
  "parts",
  "restored",
];

/** Checks what became of one text that the person sent, and returns the endings that it had. */
function check(run, replies, { word, asker, wasRestored, wasRolledBack }) {
  const got = run.got.filter(({ text }) => text.includes(word));
  assert.ok(got.filter(({ repeat }) => !repeat).length <= 1, `${word} was doubled`);
  const woken = got.filter(({ how }) => how === "wake").map(({ session }) => session);
  if (run.canFind) assert.equal(new Set(woken).size, woken.length, `${word} was put into a session again`);
  const heirs = got.map(({ session }) => session).filter((session) => session !== asker);
  for (const heir of heirs) {
    assert.ok(run.wasAway.has(asker) && heir !== "script", `${word} for ${asker} went to ${heir}`);
  }
  if (wasRolledBack) return [];

  const statuses = replies.find(({ body }) => body.includes(word)).deliveries.map(({ status }) => status);
  assert.ok(
    statuses.every((each) => each === "delivered" || each === "unconfirmed"),
    `${word} is ${statuses}`,
  );
  assert.ok(got.length || statuses.includes("unconfirmed"), `${word} was lost`);
  return [
    ...got.map(({ how, repeat }) => repeat ? `repeated ${how}` : how),
    ...statuses,
    heirs.length && "taken over",
    statuses.length > 1 && "parts",
    wasRestored && "restored",
  ];
}

Deno.test(
  "no reply is doubled, stranded or misaddressed",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    const endings = new Set();
    async function play(canFind, actions) {
      const clock = FakeTimers.install({ toFake: FAKED, now: Date.now() });
      using _clock = { [Symbol.dispose]: () => clock.uninstall() };
      using run = Object.assign(new Run(canFind), { clock });
      await settle();
      for (const each of actions) await run.perform(each);
      await run.drain();
      assert.deepEqual([run.problems, run.logged], [[], []]);

      const replies = run.threads.flatMap(({ messages }) => messages).filter(({ deliveries }) => deliveries);
      for (const ending of run.sent.flatMap((each) => check(run, replies, each))) endings.add(ending);
      run.prune(Date.now() + 60_000);
      assert.deepEqual([...listDir(`${run.dir}/claims`), ...listDir(`${run.dir}/leases`)], []);
    }
    await fc.assert(
      fc.asyncProperty(fc.boolean(), fc.array(action, { minLength: 60, maxLength: 160, size: "max" }), play),
      { seed: Number(Deno.env.get("INBOX_TEST_SEED") ?? 5), numRuns: 120 },
    );
    for (const ending of ENDINGS) assert.ok(endings.has(ending), `no run ended in "${ending}"`);
  },
);

Deno.test("the manual draws the machine's own steps", () => {
  const drawn = read(`${ROOT}/docs/reference/delivery.md`).match(/\w+ --> \w+: \w+/g);
  const steps = Object.entries(STEPS).flatMap(([step, { from, to }]) =>
    from.map((state) => `${state} --> ${to}: ${step}`)
  );
  assert.deepEqual(drawn?.sort(), steps.sort());
});
