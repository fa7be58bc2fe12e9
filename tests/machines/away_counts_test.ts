/** While a machine is away, every list and command counts what was last known of it. */
import assert from "node:assert/strict";
import { KNOWN_ROWS } from "../../server/machines/machine.ts";
import { adapter } from "../support/adapter.ts";
import { PERMISSION } from "../support/live_session.ts";
import { joined, scenario, unplug } from "../support/machines.ts";
import { ask } from "../support/questions.ts";
import { until } from "../support/waiting.ts";

scenario("the counts agree while a machine is away with more rows than are kept", async (box) => {
  const far = await joined(box);
  const agent = await far.direct();
  for (let i = 0; i < KNOWN_ROWS + 2; i++) await agent.send(ask(`Step ${i}?`));
  await agent.send(ask("Beyond the kept rows?"), { project_path: far.repository("web") });
  await (await box.direct()).send(ask("Here?"));
  const pi = await adapter(far, "s/1", { env: { INBOX_PROMPTS: "answer" } });
  await pi.tell("start");
  await pi.notify("dialog/open", { key: "1", ...PERMISSION });

  const all = KNOWN_ROWS + 4;
  const projects = async () => (await box.api("projects?machines=true")).projects;
  const prompts = async () =>
    (await box.api("sessions?machines=true")).sessions.flatMap(({ prompts }) => prompts);
  const waiting = async (project = "") =>
    (await box.api(`threads?machines=true&order=wait&section=waiting&project=${project}`)).sections[0];
  await until(async () =>
    (await projects()).length === 3 && (await waiting()).total === all && (await prompts()).length
  );
  await until(async () => (await box.rows("machines=true&section=stopped")).length);
  await unplug(box, far);

  const counted = [];
  for (const { id, machine, waiting: count } of await projects()) {
    const { total, threads, has_more } = await waiting(machine ? `${machine}:${id}` : id);
    counted.push([count, total, threads.length, has_more]);
  }
  assert.deepEqual(counted, [[1, 1, 1, false], [KNOWN_ROWS + 3, KNOWN_ROWS + 2, KNOWN_ROWS, false], [
    1,
    1,
    0,
    false,
  ]]);
  assert.deepEqual([(await waiting()).total, (await prompts()).length], [all, 1]);
  assert.match(
    await box.ok(["status"]),
    new RegExp(`Waiting on you: ${all + 1} threads`),
  );
  assert.match(await box.ok(["list"]), new RegExp(String.raw`\(1\).*\(${all}\).*and 3 more`, "s"));
});
