/** A machine with many sessions, large prompts or a slow link stays connected, and its threads stay listed. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { answerPrompt, LARGE_PERMISSION, liveSession, startSessions } from "../support/live_session.ts";
import { machineIs, otherMachine, pipeInto, scenario } from "../support/machines.ts";
import { read } from "../support/files.ts";
import { until } from "../support/waiting.ts";

const changesAt = (box) => box.api("sessions/changes?machines=true");
const promptsAt = async (box) => (await changesAt(box)).sessions.flatMap(({ prompts }) => prompts);
const onDevbox = (box) => ({ api: (path, body) => box.api(`machines/devbox/${path}`, body) });

/** Joins a machine that has a thread and a session. What it sends goes through `filter`, a shell command. */
async function joinedThrough(box, filter) {
  const far = otherMachine(box);
  const host = await liveSession(far);
  await host.ask("Far thread");
  await box.ok(["machine", "add", "devbox", "--", "sh", "-c", `"$@" | ${filter}`, "sh", ...pipeInto(far)]);
  const { since } = await machineIs(box, "connected");
  async function staysUp() {
    assert.partialDeepStrictEqual((await box.api("machines")).machines, [{ state: "connected", since }]);
    assert.partialDeepStrictEqual(await box.rows("machines=true"), [{ subject: "Far thread" }]);
  }
  return { far, host, staysUp };
}

scenario("large prompts cross the pipe only when asked for, brackets and all", async (box) => {
  const heard = join(box.root, "heard");
  const { host, staysUp } = await joinedThrough(box, `tee '${heard}'`);
  const detail = "[{".repeat(520_000);
  for (let key = 0; key < 9; key++) {
    await host.notify("dialog/open", { ...LARGE_PERMISSION, key: `${key}`, detail });
  }
  await until(async () => (await promptsAt(box)).length === 9);
  assert.ok(read(heard).length < 200_000);

  const { id } = (await host.listed()).prompts[0];
  const card = await onDevbox(box).api(`prompts/${id}`);
  assert.equal(card.detail, detail);
  const denying = answerPrompt(onDevbox(box), { id, ...card }, { selected: ["Deny"] });
  await host.next("dialog/answer", "taken");
  assert.equal((await denying).confirmed, true);
  await until(async () => {
    const [{ prompts }] = (await box.api("sessions?machines=true")).sessions;
    return prompts.length === 8 && prompts.every((each) => each.answerable && each.detail === detail);
  });
  await staysUp();
});

scenario("past the limit of sessions, those that wait are listed and the rest are counted", async (box) => {
  const { far, host, staysUp } = await joinedThrough(box, "cat");
  await startSessions(far, host, LIMITS.farSessions + 4);
  const session = `other-${LIMITS.farSessions + 3}`;
  await host.notify("dialog/open", { ...LARGE_PERMISSION, session, key: "last", detail: "ls" });
  await until(async () => (await box.api("sessions?machines=true")).sessions[0]?.state === "blocked");
  assert.equal((await changesAt(box)).total, LIMITS.farSessions);
  assert.match(await box.ok(["status"]), /devbox has 5 more live sessions than can be listed/);

  // Those that were left out have not changed since, and are listed once there is room.
  const listed = (await box.api("sessions?machines=true")).sessions.map(({ session }) => session);
  for (const session of listed.slice(2, 12)) await host.notify("session/event", { session, event: "end" });
  await until(async () => (await far.api("sessions/changes")).total === LIMITS.farSessions - 5);
  await until(
    async () => !(await box.api("machines")).machines[0].sessions_problem,
    "all to be listed",
    30_000,
  );
  assert.equal((await changesAt(box)).total, LIMITS.farSessions - 5);
  await staysUp();
});

/** Passes on 16 KB in a second, so that one part of a large answer takes longer than a machine may be silent. */
const SLOW = `const bytes = new Uint8Array(1600);
for (let size; size = await Deno.stdin.read(bytes);) {
  for (let done = 0; done < size;) done += await Deno.stdout.write(bytes.subarray(done, size));
  await new Promise((wake) => setTimeout(wake, size / 16));
}`;

scenario("on a slow link a large prompt is listed, and marked until it can be had whole", async (box) => {
  const { host, staysUp } = await joinedThrough(box, `'${Deno.execPath()}' eval '${SLOW}'`);
  await host.raise(LARGE_PERMISSION);
  await until(async () => (await promptsAt(box)).length);
  const [{ prompts: [marked] }] = (await box.api("sessions?machines=true")).sessions;
  assert.partialDeepStrictEqual(marked, { answerable: false, detail: "", questions: [] });
  assert.match(marked.only_shown, /could not be fetched/);

  await host.notify("session/about", { title: "Behind the large part" });
  await until(async () => (await changesAt(box)).sessions[0].title, "the next change", 90_000);
  await staysUp();
});
