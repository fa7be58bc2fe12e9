/** Logs and an index that change behind Inbox's back. It shows what the logs hold. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeLine } from "../../store/history/format.ts";
import { filesIn, read, write } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { followEvents } from "../support/net.ts";
import { QUEUE } from "../support/questions.ts";
import { LINUX, ROOT, Sandbox, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const subjects = async (box, query) => (await box.rows(query)).map(({ subject }) => subject).sort();
const firstLines = (path, count) => `${read(path).split("\n").slice(0, count).join("\n")}\n`;

/** Every copy of a value in which one field, at any depth, is misspelled or of another type. */
function* spoiled(value) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    const withInner = (other) => Object.assign(structuredClone(value), { [key]: other });
    yield withInner(typeof inner === "object" && inner ? 7 : [[]]);
    if (!Array.isArray(value) && !/^(other|text|note|q-.*)$/.test(key)) yield withInner(undefined);
    for (const other of spoiled(inner)) yield withInner(other);
  }
}

Deno.test("every field of every kind of line is checked, at any depth", () => {
  const lines = filesIn(join(ROOT, "tests", "fixtures", "format_1")).filter((path) => path.endsWith(".jsonl"))
    .flatMap((path) => read(path).trim().split("\n"));
  assert.equal(new Set(lines.map((text) => decodeLine(text).kind)).size, 8);
  for (const text of lines) {
    assert.deepEqual(decodeLine(text), JSON.parse(text));
    for (const line of spoiled(JSON.parse(text))) {
      assert.equal(decodeLine(JSON.stringify(line)), "invalid", JSON.stringify(line));
    }
  }
});

scenario(
  "a line with one misspelled field is reported as damaged, and everything else shows",
  async (box) => {
    const agent = await box.agent();
    for (const body of ["One", "Two"]) await agent.send(body);
    const [log] = box.logFiles;
    const whole = read(log);
    for (const restart of [false, true]) {
      if (restart) await box.ok(["stop"]);
      write(log, whole.replace('"name"', '"nane"'));
      await box.start();
      assert.partialDeepStrictEqual(await box.api("projects"), {
        status: 200,
        projects: [{ name: "shop", threads: 1 }],
      });
      assert.deepEqual([await subjects(box), (await box.api("threads")).damaged], [["Two"], [{
        file: log,
        line: 1,
      }]]);
      write(log, whole.replace('"subject":"One"', '"subject":"Mended"'));
      assert.deepEqual([await subjects(box), (await box.api("threads")).damaged], [["Mended", "Two"], []]);
    }
  },
);

scenario("after a failed write, a log that was replaced by a shorter copy is read again", async (box) => {
  const server = box.exec(["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh", ...box.command, "--no-open"]);
  await until(() => server.stdout);
  const agent = await box.agent();
  for (const body of ["One", "Two"]) await agent.send(body);
  const [log] = box.logFiles;
  const limit = (bytes) => box.exec(["prlimit", `--pid=${server.pid}`, `--fsize=${bytes}:`]).finish();
  await limit(Deno.statSync(log).size + 20);
  assert.match(await agent.refused("send_message", { body: "Never" }), /^write_failed/);
  await limit("unlimited");
  write(log, firstLines(log, 1));
  assert.ok((await agent.send("Three")).cursor > 2, "no seq is used again");
  await box.ok(["restart"]);
  assert.deepEqual([await subjects(box), read(log).includes("\0")], [["One", "Three"], false]);
}, { ignore: !LINUX });

scenario(
  "a log or a project folder that is shortened or removed while it runs is read again",
  async (box) => {
    const agent = await box.agent();
    const elsewhere = await agent.send("Note elsewhere", { project_path: box.repository("other") });
    const [otherLog] = box.logFiles;
    for (const body of ["Note one", "Note two"]) await agent.send(body);
    const log = box.logFiles.find((path) => path !== otherLog);
    const waiting = agent.refused("wait_for_reply", { thread_id: elsewhere.thread_id });
    await box.untilWaiting(elsewhere.thread_id);

    write(log, firstLines(log, 1));
    assert.deepEqual(await subjects(box, "q=note"), ["Note elsewhere", "Note one"]);
    Deno.removeSync(dirname(otherLog), { recursive: true });
    assert.deepEqual(await subjects(box, "q=note"), ["Note one"]);
    assert.match(await waiting, /^thread_not_found/);
    Deno.removeSync(log);
    await agent.send("Note three");
    assert.deepEqual([await subjects(box), (await box.api("projects")).projects.length], [["Note three"], 1]);
  },
);

scenario("two backups that are merged show every thread once, on pages and in events", async (box) => {
  await using other = new Sandbox();
  seedHistory(box.dir, { messages: 120, projects: 2 });
  const { thread_id } = await (await other.agent()).send("From the other backup");
  await other.reply(thread_id, "First");
  await other.reply(thread_id, "Second");
  await other.ok(["stop"]);
  // A newer copy, with an older one after it, under seqs that the first backup has used too.
  const [log] = other.logFiles;
  write(log, read(log).split("\n").slice(1).join("\n") + firstLines(log, 2));
  await box.start();
  cpSync(join(other.dir, "projects"), join(box.dir, "projects"), { recursive: true });

  for (const limit of [1, 7]) {
    const ids = [];
    for (const section of ["waiting", "new", "sent"]) {
      for (let before = ""; before !== null;) {
        const [page] = (await box.api(`threads?section=${section}&limit=${limit}&before=${before}`)).sections;
        ids.push(...page.threads.map((row) => row.thread_id));
        before = page.next;
      }
    }
    assert.deepEqual([ids.length, new Set(ids).size], [121, 121]);
  }
  assert.deepEqual((await box.thread(thread_id)).messages.map(({ body }) => body), [
    "From the other backup",
    "First",
    "Second",
  ]);
  const stream = await followEvents(box, { query: "?cursor=0" });
  await until(() => stream.ids.length === 123);
  await box.api(`threads/${thread_id}/delete`, {});
  assert.deepEqual(box.holding("the other backup"), []);
});

scenario("threads that share a seq in one section are all reached by paging", async (box) => {
  seedHistory(box.dir, { messages: 3, projects: 1 });
  const [log] = box.logFiles;
  write(log, read(log).replace('"seq":2', '"seq":3'));
  const [page] = (await (await box.start()).api("threads?section=new&limit=1")).sections;
  const [rest] = (await box.api(`threads?section=new&before=${page.next}`)).sections;
  assert.equal(page.threads.length + rest.threads.length, 3);
});

scenario(
  "with its index deleted, garbled, of another version or unwritable, it shows what the logs hold",
  async (box) => {
    seedHistory(box.dir, { messages: 500 });
    const agent = await box.agent();
    const { thread_id } = await agent.send(QUEUE);
    await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "Half a thought" });
    const path = join(box.dir, "index.sqlite");
    const garble = (from) =>
      box.indexFiles.forEach((each) => write(each, Deno.readFileSync(each).fill(0x55, from)));
    const faults = [
      () => box.removeIndex(),
      () => garble(0),
      () => garble(40_000),
      () => box.indexFiles.forEach((each) => Deno.truncateSync(each, 5_000)),
      // The header's user version.
      () => write(path, Deno.readFileSync(path).fill(9, 60, 64)),
      () => (box.removeIndex(), write(join(path, "in the way"), "")),
    ];
    let threads = 501;
    for (const running of [false, true]) {
      for (const fault of faults.slice(0, running ? -1 : undefined)) {
        if (!running) await box.ok(["stop"]);
        fault();
        await agent.send("One more");
        assert.equal((await box.rows("limit=1000")).length, ++threads, `${fault}`);
        assert.equal((await box.thread(thread_id)).draft.text, "Half a thought");
        await box.ok(["restart"]);
        assert.equal((await box.rows("limit=1000")).length, threads, `${fault}`);
      }
    }
  },
);

scenario("an index that can be neither written nor removed is kept in memory", async (box) => {
  await box.ok(["send"], { input: "One" });
  await box.ok(["stop"]);
  // No file may grow past 20 KB, which is enough for the log but not for an index.
  const limited = [
    "sh",
    "-c",
    'trap "" XFSZ; exec prlimit --fsize=20000 "$@"',
    "sh",
    ...box.command,
    "--no-open",
  ];
  box.removeIndex();
  const server = box.exec(limited);
  await until(() => server.stdout);
  await box.ok(["send"], { input: "Two" });
  assert.deepEqual(await subjects(box), ["One", "Two"]);
  assert.match(read(join(box.dir, "inbox.log")), /keeping the index in memory/);
}, { ignore: !LINUX });

scenario("no blob is swept while a log or a draft that names it is unread", async (box) => {
  const agent = await box.agent();
  const [{ thread_id }, doomed] = [
    await agent.send("Kept"),
    await agent.send("Doomed", { project_path: box.home }),
  ];
  const { sha256 } = await box.upload("in a draft");
  await box.api(`threads/${thread_id}/draft`, {
    revision: 0,
    text: "",
    attachments: [{ sha256, name: "a" }],
  });
  const [draft] = box.holding(sha256).filter((path) => path.includes("unsent"));
  const text = read(draft);
  Deno.removeSync(draft);
  assert.equal((await box.thread(thread_id)).draft.attachments.length, 0);
  write(draft, text);
  Deno.utimeSync(join(box.dir, "blobs", sha256), 0, 0);
  await box.api(`threads/${doomed.thread_id}/delete`, {});
  assert.equal(read(join(box.dir, "blobs", sha256)), "in a draft");
});

scenario(
  "the first start on a long history says what it is doing, and an agent's call waits for it",
  async (box) => {
    seedHistory(box.dir, { messages: 30_000 });
    const [listed, sent] = await Promise.all([
      box.run(["list"]),
      box.agent({ started: false }).then((agent) => agent.send("Hello")),
    ]);
    assert.deepEqual([listed.code, sent.cursor], [0, 30_001]);
    assert.match(listed.stderr, /Reading your history/);
    assert.equal((await box.run(["restart"])).stderr, "");
  },
);

scenario("a log that cannot be read while it runs is reported, and the others are served", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Hidden");
  const [log] = box.logFiles;
  await agent.send("Shown", { project_path: box.repository("other") });
  const whole = read(log);
  write(log, `{"v":99,"seq":99}\n${whole}`);
  assert.deepEqual([await subjects(box), (await box.api("threads")).damaged], [["Shown"], [{
    file: log,
    line: 1,
  }]]);
  assert.match(await agent.refused("read_thread", { thread_id }), /^inbox_unavailable/);
  assert.match(await agent.refused("send_message", { body: "More" }), /newer Inbox/);
  write(log, whole);
  assert.deepEqual(await subjects(box), ["Hidden", "Shown"]);
});

scenario(
  "a log joined with an older copy keeps its deletes, and a spoiled last line is not taken for torn",
  async (box) => {
    const agent = await box.agent();
    const [deleted, other] = [await agent.send("Deleted"), await agent.send("Other")];
    const [log] = box.logFiles;
    const backup = read(log);
    await box.api(`threads/${deleted.thread_id}/delete`, {});
    await agent.send("Last");
    write(log, `${backup}\ufeff${read(log).trimEnd().replace('"body":"Last"', '"body":Last"')}`);
    assert.deepEqual([await subjects(box), (await box.api("threads")).damaged.length], [["Other"], 1]);
    await box.api(`threads/${other.thread_id}/delete`, {});
    write(log, read(log).replace('"body":Last"', '"body":"Last"'));
    assert.deepEqual(await subjects(box), ["Last"]);
  },
);
