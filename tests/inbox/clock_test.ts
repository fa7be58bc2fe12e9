/** The wall clock is set back an hour. Threads go by their seqs, and whatever waits goes by a monotonic clock. */
import assert from "node:assert/strict";
import FakeTimers from "@sinonjs/fake-timers";
import { prepareStart, stopServer } from "../../client/lifecycle.ts";
import { findDecisions } from "../../inbox/decisions/find.ts";
import { addDecision } from "../../inbox/decisions/write.ts";
import { followDepartures } from "../../inbox/delivery/take_over.ts";
import { GRACE } from "../../inbox/sessions/presence.ts";
import { allProjects } from "../../inbox/projects.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { author, TemporaryInbox } from "../support/history.ts";
import { liveSession } from "../support/live_session.ts";
import { joined } from "../support/machines.ts";
import { QUEUE } from "../support/questions.ts";
import { LINUX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { wallClock } from "../support/wall_clock.ts";

const HOUR = 3_600_000;

function fakeClock(...toFake) {
  const clock = FakeTimers.install({ toFake, now: Date.now() });
  return {
    tick: clock.tick,
    setBack: () => clock.setSystemTime(clock.now - HOUR),
    [Symbol.dispose]: () => clock.uninstall(),
  };
}

Deno.test("the newest decision is listed first, also after the clock was set back", () => {
  using clock = fakeClock("Date");
  using temporary = new TemporaryInbox();
  const { inbox } = temporary;
  temporary.post("Hello");
  const [{ folder, project }] = allProjects(inbox);
  addDecision(inbox, project.id, "Older");
  clock.setBack();
  addDecision(inbox, project.id, "Newer");
  assert.deepEqual(findDecisions(inbox, [folder]).map(({ text }) => text), ["Newer", "Older"]);
});

for (const isSentWhileAway of [true, false]) {
  const [when, owedTo] = isSentWhileAway ? ["after", "heir"] : ["before", "s"];
  Deno.test(`with the clock set back, a reply sent ${when} its session left is owed to "${owedTo}"`, () => {
    using clock = fakeClock("Date", "setTimeout", "clearTimeout");
    using temporary = new TemporaryInbox();
    const { inbox, inbox: { presence, index } } = temporary;
    followDepartures(inbox);
    const connection = {};
    for (const session of ["s", "heir"]) presence.join(session, connection, {});
    clock.tick(GRACE.start);
    const { id } = temporary.post("Hello");
    temporary.post("Mine now", { reply_to: id, author: author("heir") });
    const steps = [
      () => sendReply(inbox, id, { idempotency_key: "k", words: "Go" }),
      clock.setBack,
      () => presence.part("s", connection, GRACE.drop),
    ];
    for (const step of isSentWhileAway ? steps.reverse() : steps) step();
    clock.tick(GRACE.drop);
    assert.deepEqual(index.sessionsOwed(), [owedTo]);
  });
}

Deno.test("a command gives up on a server that does not end, although the clock was set back", async () => {
  using clock = fakeClock("Date");
  // It holds server.lock and never answers.
  using temporary = new TemporaryInbox();
  using start = await prepareStart(temporary.dir);
  const settingBack = setInterval(clock.setBack, 100);
  // A wait that goes by the wall clock would never end, so it is ended here, and then does not reject.
  const ending = setTimeout(() => Deno.removeSync(`${temporary.dir}/server.lock`), 15_000);
  await assert.rejects(stopServer(temporary.dir, start), /is busy/).finally(() => {
    clearInterval(settingBack);
    clearTimeout(ending);
  });
});

scenario(
  "a clock that is set back changes neither the joined list's order nor who typed after a question",
  async (box) => {
    const setClock = wallClock(box);
    const host = await liveSession(box, "s", { about: { attended: false } });
    await (await (await joined(box)).direct()).send(QUEUE, { subject: "Far" });
    const older = await host.ask("Older");
    setClock("-1h");
    await host.type();
    await until(
      async () => (await box.thread(older.thread_id)).typed_at,
      "the note that the person has typed",
    );
    setClock("-2h");
    const newer = await host.ask("Newer");
    assert.equal((await box.thread(newer.thread_id)).typed_at, undefined);
    const rows = await until(async () => {
      const all = await box.rows("machines=true");
      return all.length === 3 && all;
    });
    assert.deepEqual(rows.filter(({ machine }) => !machine).map(({ subject }) => subject), [
      "Newer",
      "Older",
    ]);
  },
  { ignore: !LINUX },
);
