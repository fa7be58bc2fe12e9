/** The promises to users: released data still opens, and no released name goes. Fixtures are only added to. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { COMMANDS } from "../cli/command_table.ts";
import { adapter } from "./support/adapter.ts";
import { filesIn, read } from "./support/files.ts";
import { fieldPaths, publicNames } from "./support/interface.ts";
import { QUEUE } from "./support/questions.ts";
import { ROUTES } from "./support/routes.ts";
import { POSIX, ROOT, scenario } from "./support/sandbox.ts";

const fixture = (...names) => join(ROOT, "tests", "fixtures", ...names);

scenario("a data folder of format 1 opens whole, and takes new writes", async (box) => {
  cpSync(fixture("format_1", "data"), box.dir, { recursive: true });
  const expected = JSON.parse(read(fixture("format_1", "expected.json")));
  await box.start();
  assert.deepEqual((await box.rows()).map(({ section, subject }) => `${section}: ${subject}`), expected.rows);
  for (const thread of expected.threads) {
    assert.partialDeepStrictEqual(await box.thread(thread.thread_id), thread);
    for (const { sha256, size } of thread.messages.flatMap(({ attachments }) => attachments)) {
      const headers = { authorization: `Bearer ${box.key}` };
      assert.equal(
        (await (await fetch(`${box.registry.url}/api/inbox/blobs/${sha256}`, { headers })).bytes()).length,
        size,
      );
    }
  }
  const agent = await box.direct("second");
  assert.equal((await agent.wait({})).reply.body, "Still to be delivered");
  const [{ thread_id }, drafted, midWake] = [expected.threads[0], ...expected.threads.slice(-2)];
  assert.equal((await agent.send("More", { reply_to: thread_id })).cursor, expected.cursor + 1);

  const retried = { body: "Erase me", idempotency_key: "erased", project_path: "/projects/api" };
  if (POSIX) assert.match(await agent.refused("send_message", retried), /deleted this message/);

  // A draft in the log is replaced by a newer one, and does not come back once that is sent.
  await box.api(`threads/${drafted.thread_id}/draft`, { revision: 4, text: "Newer" });
  await box.reply(drafted.thread_id, "Newer", { draft_revision: 5 });
  await box.ok(["stop"]);
  box.removeIndex();
  await box.start();
  assert.deepEqual((await box.thread(drafted.thread_id)).draft, { text: "", attachments: [], revision: 6 });

  // The claim says that the reply was handed to the host, so the host is asked before anything goes in.
  const pi = await adapter(box, "odd/セッション");
  await pi.tell("start");
  await pi.next("wake/find", true);
  await box.untilDeliveries(midWake.thread_id, "delivered");
  assert.deepEqual(filesIn(join(box.dir, "leases")).map((path) => basename(path)), [
    "pi-~319834f31ba2e602.json",
  ]);
  assert.deepEqual((await box.api("threads")).damaged, []);
});

scenario("a data folder of format 2 opens whole", async (box) => {
  cpSync(fixture("format_2", "data"), box.dir, { recursive: true });
  const expected = JSON.parse(read(fixture("format_2", "expected.json")));
  await box.start();
  assert.deepEqual(box.lines.map(({ v }) => v), [2, 2]);
  assert.partialDeepStrictEqual(await box.thread(expected.thread_id), expected);
  assert.deepEqual((await box.api("threads")).damaged, []);
});

scenario("a data folder of format 3 opens whole", async (box) => {
  cpSync(fixture("format_3", "data"), box.dir, { recursive: true });
  const expected = JSON.parse(read(fixture("format_3", "expected.json")));
  await box.start();
  assert.deepEqual(box.lines.map(({ v }) => v), [2, 2, ...Array(10).fill(3)]);
  const conversation = JSON.parse(read(fixture("format_3", "conversation.json")));
  assert.partialDeepStrictEqual(await box.thread(conversation.thread_id), conversation);
  assert.partialDeepStrictEqual(await box.thread(expected.thread_id), expected);
  assert.deepEqual((await box.api("threads")).damaged, []);
  const { reply } = await (await box.direct("second")).wait({});
  assert.match(reply.body, /Answer: No/);
  assert.doesNotMatch(reply.body, /Thanks|Not yet/);
});

scenario("every released command, flag, route, tool input and result field is still there", async (box) => {
  const agent = await box.agent();
  const sent = await agent.send(QUEUE);
  const { thread_id, questions: [{ key }] } = sent;
  const picked = await box.api(`messages/${thread_id}/picks`, {
    questions: [{ key, revision: 0, answer: { selected: ["SQS"] } }],
  });
  const results = {
    send_message: sent,
    picks: picked,
    threads: await box.api("threads"),
    reply: await box.api(`messages/${thread_id}/reply`, {
      idempotency_key: "k",
      questions: [{ key, revision: 1 }],
    }),
    wait_for_reply: await agent.wait({}),
    read_thread: [await agent.read({ thread_id }), await agent.read({})],
    resolve_message: await agent.call("resolve_message", { message_id: thread_id }),
    thread: await box.api(`threads/${thread_id}`),
    projects: await box.api("projects"),
    health: await box.api("health"),
    status: JSON.parse(await box.ok(["status", "--json"])),
  };
  const names = [
    ...await publicNames(agent),
    ...Object.entries(results).flatMap(([name, result]) => fieldPaths(result, name)),
  ];
  const released = read(fixture("interface.txt")).trim().split(/\r?\n/);
  assert.deepEqual(
    released.filter((name) => !names.includes(name)),
    [],
    "these were released, and have to stay",
  );
  assert.deepEqual(names.filter((name) => !released.includes(name)), [], "add these to interface.txt");
});

Deno.test("the manual names every command, flag and route", () => {
  const page = (name) => read(join(ROOT, "docs", "reference", name));
  const flags = Object.entries(COMMANDS).flatMap((
    [name, { options = {} }],
  ) => [`inbox ${name}`, ...Object.keys(options)]);
  assert.deepEqual(flags.filter((flag) => !page("commands.md").includes(flag)), []);
  const routes = ROUTES.filter((route) => !route.includes("/machines/:name/")).map((route) =>
    route.replace(/ (\/api\/inbox)?(.*)/, " `$2`")
  );
  assert.deepEqual(routes.filter((route) => !page("routes.md").includes(route)), []);
});
