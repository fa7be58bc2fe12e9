/** Random days at two machines, in virtual time. Whatever stays unattended is told exactly once, and nothing else is. */
import assert from "node:assert/strict";
import { Machine, Window, World } from "../support/attention_world.ts";
import { seeded, size } from "../support/stress.ts";

/** In milliseconds, as the manual promises them. */
const DELAYS = { prompt: 15_000, failure: 15_000, question: 0, message: 0, turn: 60_000 };
const COMMAND_AFTER = 120_000;
/** A tab that was killed is given 4 s to show a notification, and there can be a few. */
const OUTLETS_TAKE = 15_000;
/** A burst lasts 10 s at most, and comes 10 s after the one before. */
const LATEST = 20_000 + 2 * OUTLETS_TAKE;
/** A tab that was killed counts as looking for so long. */
const LOOK_LASTS = 25_000;

async function liveADay(seed) {
  const random = seeded(seed * 7919);
  const pick = (all) => all[Math.floor(random() * all.length)];
  const world = new World();
  const [near, far] = [new Machine(world), new Machine(world, "devbox")];
  near.join(far);
  near.notifier.setCommand(COMMAND_AFTER / 1000);
  const [matters, looks, upsets] = [[], [], []];

  function attend(matter, how) {
    if (matter.attended !== undefined || !matter[how]) return;
    matter.attended = world.now;
    matter[how]();
  }
  function raise() {
    const machine = pick([near, far]);
    const kind = pick(Object.keys(DELAYS));
    const blocked = matters.findLast((each) => each.machine === machine && each.kind === "prompt");
    const id = kind === "prompt" && random() < 0.3 ? blocked?.id : undefined;
    const matter = { ...machine.raise(kind, id), machine, raised: world.now };
    matters.push(matter);
    if (random() < 0.5) world.after(random() ** 2 * 90_000, () => attend(matter, pick(["answer", "see"])));
  }
  function endLook(window, lingers = 0) {
    const look = looks.find((each) => each.window === window && each.to === Infinity);
    if (look) Object.assign(look, { to: world.now, lingers });
  }
  function focus(window, matter = pick(matters.slice(-4))) {
    if (!matter) return;
    endLook(window);
    window.lookAt(matter.thread);
    looks.push({ window, thread: matter.thread, from: world.now, to: Infinity });
    attend(matter, "see");
  }
  const withWindow = (act) => () => near.windows.size && act(pick([...near.windows]));
  const steps = [
    ...Array(6).fill(raise),
    () => Array.from({ length: random() < 0.1 ? 70 : 3 }, raise),
    () => new Window(near, pick(["browser", "browser", "phone"]), { notifies: random() < 0.5 }),
    ...Array(2).fill(withWindow(focus)),
    withWindow((window) => (endLook(window), window.lookAt(null))),
    withWindow((window) => (endLook(window), window.close())),
    withWindow((window) => window.broken = window.broken ? null : "Refused."),
    withWindow((window) => random() < 0.3 && (endLook(window, LOOK_LASTS), window.kill())),
    () => {
      if (random() < 0.6 && near.isLinked) return;
      upsets.push(world.now);
      if (!near.isLinked) near.join(far);
      else if (random() < 0.5) near.cut();
      else near.restart();
    },
  ];
  for (let i = 0; i < 150; i++) {
    pick(steps)();
    const before = far.tries.desktop;
    await world.pass(random() ** 3 * 40_000);
    if (near.isLinked) assert.equal(far.tries.desktop, before, `With the seed ${seed}, a joined Inbox told`);
  }
  for (const window of near.windows) endLook(window), window.close();
  if (!near.isLinked) upsets.push(world.now), near.join(far);
  await world.pass(600_000);
  assert.deepEqual([...near.faults, ...far.faults], []);
  return { matters, looks, upsets, shown: world.shown };
}

function check({ matters, looks, upsets, shown }) {
  for (const { body, names, thread } of shown) {
    assert.equal(Number(/and (\d+) more/.exec(body)?.[1] ?? 0) + 1, names.length, "the count is true");
    assert.ok(matters.some((each) => [each.thread, each.id].includes(thread)), "a click opens a thread");
  }
  for (const { kind, name, key, thread, machine, raised, attended = Infinity } of matters) {
    const what = `the ${kind} ${name}`;
    const isOf = ({ outlet, names }) =>
      outlet.startsWith("devbox:") ? machine.name && names.includes(key) : names.includes(name);
    const { told = [], pushed = [] } = Object.groupBy(
      shown.filter(isOf),
      ({ outlet }) => outlet === "command" ? "pushed" : "told",
    );
    for (const [all, delay] of [[told, DELAYS[kind]], [pushed, COMMAND_AFTER]]) {
      assert.ok(all.length <= 1, `${what} came twice`);
      if (attended === Infinity) assert.equal(all.length, 1, `${what} never came`);
      if (attended <= raised + delay) assert.deepEqual(all, [], `${what} was answered in time`);
      for (const { at } of all) {
        assert.ok(at >= raised + delay, `${what} came early`);
        assert.ok(at <= attended + OUTLETS_TAKE, `${what} came after it was answered`);
      }
    }

    const at = told[0]?.at ?? attended;
    const ownLooks = looks.filter((look) => look.thread === thread && look.from <= at);
    if (told[0] && !told[0].outlet.startsWith("devbox:")) {
      const isWatching = ({ from, to }) => from < at - OUTLETS_TAKE && to > at;
      assert.ok(!ownLooks.some(isWatching), `${what} was told to someone who looked at it`);
    }
    const freeSince = Math.max(
      raised,
      ...ownLooks.map(({ to, lingers }) => to + lingers),
      ...upsets.filter((time) => time <= at),
    );
    assert.ok(at <= freeSince + DELAYS[kind] + LATEST, `${what} came late`);
  }
}

Deno.test("whatever stays unattended is told exactly once, and nothing that was answered in time", async () => {
  const outlets = new Set();
  for (let seed = 1; seed <= size(40, 2_000); seed++) {
    const day = await liveADay(seed);
    try {
      check(day);
    } catch (cause) {
      throw new Error(`With the seed ${seed}: ${cause.message}`, { cause });
    }
    for (const { outlet } of day.shown) outlets.add(outlet);
  }
  assert.deepEqual(outlets, new Set(["browser", "desktop", "devbox:desktop", "command"]));
});
