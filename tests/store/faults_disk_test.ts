/** A disk that fails, and a data folder that somebody has been at. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { deleteThread } from "../../inbox/threads/delete.ts";
import { readRegistry } from "../../store/registry.ts";
import { filesIn, read, write } from "../support/files.ts";
import { TemporaryInbox } from "../support/history.ts";
import { QUEUE } from "../support/questions.ts";
import { LINUX, POSIX, scenario } from "../support/sandbox.ts";
import { swap } from "../support/swap.ts";
import { until } from "../support/waiting.ts";

scenario("on a full disk every write fails whole, reads go on, and room mends it", async (box) => {
  const server = box.exec(["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh", ...box.command, "--no-open"]);
  await until(() => server.stdout);
  const agent = await box.agent();
  const { thread_id, questions: [{ key }] } = await agent.send(QUEUE);
  const other = await agent.send("Other");
  const limit = (bytes) => box.exec(["prlimit", `--pid=${server.pid}`, `--fsize=${bytes}:`]).finish();
  const state = async () => [
    filesIn(box.dir).filter((path) => !/index\.sqlite|pushed\.json|\.command$/.test(path)),
    read(box.logFiles[0]),
    (await box.thread(thread_id)).messages,
  ];
  const big = write(join(box.project, "big.txt"), "x".repeat(9000));
  await agent.send("Warm", { attachments: [write(join(box.project, "small.txt"), "x")] });
  const before = await state();

  // With 20 bytes left, each write is a short one and then an error.
  await limit(Deno.statSync(box.logFiles[0]).size + 20);
  for (const more of [{}, { attachments: [big] }]) {
    assert.match(
      await agent.refused("send_message", { body: "x", ...more }),
      /^write_failed: Nothing was saved: File too large/,
    );
  }
  const answer = { key, revision: 0, answer: { selected: ["SQS"] } };
  const writes = [
    [`messages/${thread_id}/picks`, { questions: [answer] }],
    [`threads/${thread_id}/draft`, { revision: 0, text: "x" }],
    [`messages/${thread_id}/reply`, { idempotency_key: "k", words: "x" }],
    [`messages/${thread_id}/resolve`, {}],
    [`threads/${other.thread_id}/delete`, {}],
  ];
  for (const [path, body] of writes) {
    await limit(/picks|draft|delete/.test(path) ? 100 : Deno.statSync(box.logFiles[0]).size + 20);
    assert.partialDeepStrictEqual(await box.api(path, body), { status: 507, code: "write_failed" });
  }
  assert.deepEqual(await state(), before);

  await limit("unlimited");
  for (const [path, body] of writes) {
    assert.equal((await box.api(path, body)).status, 200);
  }
  await box.ok(["restart"]);
  assert.deepEqual([(await box.api("threads")).damaged, (await box.thread(thread_id)).messages.length], [
    [],
    2,
  ]);
}, { ignore: !LINUX });

Deno.test(
  { name: "a short write is completed, and a failed sync leaves nothing", sanitizeOps: false },
  () => {
    using temporary = new TemporaryInbox();
    const post = (body) => temporary.post(body);
    const bodies = ({ index, history }) =>
      index.linesAfter(0, -1).filter(({ kind }) => kind === "message").map((line) =>
        history.read(line).record.body
      );
    const fail = () => assert.fail("Input/output error");
    {
      using _short = swap(Deno.FsFile.prototype, "writeSync", (real, bytes) => real(bytes.subarray(0, 7)));
      post("In pieces");
    }
    const doomed = post("Doomed");
    {
      using _sync = swap(Deno.FsFile.prototype, "syncDataSync", fail);
      assert.throws(() => deleteThread(temporary.inbox, doomed.id), { code: "write_failed" });
      assert.throws(() => post("Never"), { code: "write_failed" });
      using _truncate = swap(Deno.FsFile.prototype, "truncateSync", fail);
      assert.throws(() => post("Never either"), { code: "write_failed" });
    }
    assert.deepEqual(bodies(temporary.inbox), ["In pieces", "Doomed"]);
    if (POSIX) {
      using _folder = swap(Deno.FsFile.prototype, "syncSync", fail);
      assert.throws(() => deleteThread(temporary.inbox, doomed.id), /a power cut could bring it back/);
      assert.throws(() => post("Not while the folder is unsynced"), { code: "write_failed" });
    } else deleteThread(temporary.inbox, doomed.id);
    post("After");
    assert.deepEqual(
      [bodies(temporary.inbox), bodies(temporary.reopen())],
      Array(2).fill(["In pieces", "After"]),
    );
  },
);

scenario("a damaged line is skipped, kept and reported, and stray files are ignored", async (box) => {
  for (const input of ["One", "Two", "Three"]) await box.ok(["send"], { input });
  await box.ok(["stop"]);
  const [log] = box.logFiles;
  const [one, two, three] = read(log).split("\n");
  // As an editor on Windows would leave it.
  write(log, `\ufeff${one}\r\n${two.slice(0, 90)}\0\0\r\n${three}\r\n`);
  for (
    const name of [".DS_Store", "projects/.DS_Store", "projects/old/log.jsonl", "blobs", "claims/x", "leases"]
  ) {
    write(join(box.dir, name), "stray");
  }
  await box.ok(["send"], { input: "Four" });
  assert.deepEqual((await box.rows()).map(({ subject, last_seq }) => `${subject} ${last_seq}`), [
    "Four 4",
    "Three 3",
    "One 1",
  ]);
  assert.ok((await box.ok(["status"])).includes(`line 2 of ${log}`));
  assert.ok(read(log).includes(two.slice(0, 90)));

  await box.ok(["stop"]);
  write(log, `${read(log)}{"v":99}\n`);
  assert.match((await box.run(["--background"])).stderr, /^inbox: .*newer Inbox\. Upgrade.*\n$/);
});

scenario("an empty or garbled inbox.json is mended, with the Inbox running or not", async (box) => {
  const agent = await box.agent();
  const path = join(box.dir, "inbox.json");
  for (const garbage of ["", "{\0", "null", '{"pid":-1,"port":"x"}']) {
    const { pid } = box.registry;
    write(path, garbage);
    await agent.send("While running");
    assert.equal((await until(() => readRegistry(box.dir), "inbox.json to be mended")).pid, pid);
    await box.killServer();
    write(path, garbage);
    await agent.send("While stopped");
  }
  assert.equal((await box.rows()).length, 8);
});

scenario("a data folder that cannot be written gets one clear message", async (box) => {
  // Root may write anywhere, unless it gives that up.
  const plain = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  box.command = [...plain, ...box.command];
  Deno.mkdirSync(box.dir, { mode: 0o500 });
  for (const env of [{}, { INBOX_DATA_DIR: join(write(join(box.root, "file"), ""), "below") }]) {
    for (const args of [["--background"], ["send"], ["list"]]) {
      const { code, stderr } = await box.run(args, { input: "Hello", env });
      assert.equal(code, 1);
      assert.match(stderr, /^inbox: Cannot write to the data folder .*INBOX_DATA_DIR.*\n$/);
    }
  }
  assert.match(
    await (await box.agent({ started: false })).refused("read_thread", {}),
    /Cannot write to the data folder/,
  );
}, { ignore: !LINUX });

scenario(
  "with its folder removed, a server acknowledges no write and gives way to a new one",
  async (box) => {
    const agent = await box.agent();
    const direct = await box.direct();
    await direct.send("Before");
    const { pid } = box.registry;
    Deno.removeSync(box.dir, { recursive: true });
    const late = async () => {
      const result = await direct.raw("send_message", { body: "Lost" }).catch(() => ({ isError: true }));
      assert.equal(result.isError, true);
    };
    await late();
    await Promise.all([agent.send("After"), late()]);
    await late();
    await until(() => !isAlive(pid) || /\) Z /.test(read(`/proc/${pid}/stat`)), "the old server to end");
    assert.deepEqual(box.lines.map(({ record }) => record.body), ["After"]);
  },
  { ignore: !POSIX },
);

scenario(
  "a delete loses no line of another thread, in a log that is damaged or was edited meanwhile",
  async (box) => {
    for (const input of ["Damaged", "Doomed", "Later"]) await box.ok(["send"], { input });
    const [later, doomed, damaged] = await box.rows();
    await box.reply(damaged.thread_id, "Orphaned");
    await box.ok(["stop"]);
    const [log] = box.logFiles;
    write(log, `x${read(log)}`);
    await box.start();
    assert.equal((await box.api(`threads/${doomed.thread_id}/delete`, {})).status, 200);
    write(log, read(log).slice(1));
    assert.equal((await box.api(`threads/${later.thread_id}/delete`, {})).status, 200);
    await box.ok(["restart"]);
    assert.deepEqual((await box.rows()).map(({ subject }) => subject), ["Damaged"]);
    assert.equal((await box.thread(damaged.thread_id)).messages[1].body, "Orphaned");
  },
);
