/** Clients that misbehave, and input that is huge, deep or nonsense, against a server with little memory. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { listDir } from "../../system/files.ts";
import { browse, press, saved, showsThread } from "../support/browser.ts";
import { read } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { rawRequest } from "../support/net.ts";
import { memoryOf } from "../support/processes.ts";
import { QUEUE } from "../support/questions.ts";
import { ROUTES } from "../support/routes.ts";
import { LINUX, scenario } from "../support/sandbox.ts";
import { FULL, promptly, size } from "../support/stress.ts";
import { until } from "../support/waiting.ts";

const MIB = 2 ** 20;
const capped = { env: { DENO_V8_FLAGS: "--max-old-space-size=384" } };
/** Every collection is a full one. Otherwise garbage moves the resident set by 30 MiB, which hides a leak. */
const collected = { env: { DENO_V8_FLAGS: `${capped.env.DENO_V8_FLAGS},--gc-global` } };
const encoder = new TextEncoder();
const toolCall = (name, input) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
const headersFor = (box, path) => ({
  authorization: `Bearer ${/^\/mcp|bridge|control/.test(path) ? box.registry.token : box.key}`,
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
});

/** Sends a request's head, and leaves the rest to the caller. */
async function begin(box, method, path, headers, body = "") {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port: box.registry.port });
  const lines = Object.entries({ host: "127.0.0.1", ...headersFor(box, path), ...headers }).map((pair) =>
    pair.join(": ")
  );
  await connection.write(encoder.encode([`${method} ${path} HTTP/1.1`, ...lines, "", body].join("\r\n")));
  return connection;
}

scenario("event clients that never read, and abandoned waits, leave memory flat", async (box) => {
  seedHistory(box.dir, { messages: size(10_000, 50_000) });
  const agent = await (await box.start()).direct();
  const { thread_id } = await agent.send(QUEUE);
  for (let i = 0; i < 30; i++) {
    const stalled = await begin(box, "GET", "/api/inbox/events?cursor=0");
    box.defer(() => stalled.close());
  }
  const body = toolCall("wait_for_reply", { thread_id, agent_session: "direct" });
  async function abandon(waits) {
    for (let done = 0; done < waits; done += 100) {
      const open = await Promise.all(
        Array.from(
          { length: 100 },
          () => begin(box, "POST", "/mcp", { "content-length": body.length }, body),
        ),
      );
      await box.untilWaiting(thread_id);
      await agent.send("An event for the stalled clients");
      for (const connection of open) connection.close();
      await box.untilAgent(thread_id, "present");
    }
    return memoryOf(box.registry.pid);
  }
  // The heap first grows to its working size.
  const warm = await abandon(size(200, 1_000));
  const waits = size(1_000, 10_000);
  const after = await abandon(waits);
  const growth = `${Math.round(warm)} MiB, and ${Math.round(after)} MiB after ${waits} more abandoned waits`;
  if (FULL) console.log(growth);
  assert.ok(after - warm < 8, growth);
}, { ...collected, ignore: !LINUX });

scenario("an oversized, endless or deeply nested request is refused at once", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const { port, pid } = box.registry;
  const chunk = encoder.encode(`10000\r\n${" ".repeat(0x10000)}\r\n`);
  const deep = `${"[".repeat(MIB)}${"]".repeat(MIB)}`;
  for (
    const path of ["/mcp", `/api/inbox/messages/${thread_id}/reply`, "/api/inbox/sign-in", "/api/inbox/blobs"]
  ) {
    const request = {
      method: "POST",
      path,
      headers: { ...headersFor(box, path), "content-length": 100 * MIB },
    };
    assert.equal((await promptly(`oversized ${path}`, () => rawRequest(port, request))).code, "too_large");
    await promptly(`endless ${path}`, async () => {
      using connection = await begin(box, "POST", path, { "transfer-encoding": "chunked" });
      const writer = connection.writable.getWriter();
      void (async () => {
        while (true) await writer.write(chunk);
      })().catch(() => {});
      const head = new Uint8Array(12);
      // The refusal may be lost in the reset that follows it.
      await connection.read(head).then(
        () => assert.equal(new TextDecoder().decode(head), "HTTP/1.1 413"),
        () => {},
      );
    });
  }
  const nested = toolCall("send_message", { body: "x", supersedes: 0 }).replace(":0", `:${deep}`);
  for (
    const [path, body] of [["/mcp", nested], ["/mcp", deep], [
      `/api/inbox/messages/${thread_id}/picks`,
      `{"questions":${deep}}`,
    ]]
  ) {
    const response = await promptly(
      `nested ${path}`,
      () => fetch(box.registry.url + path, { method: "POST", headers: headersFor(box, path), body }),
    );
    assert.match(await response.text(), /validation_error|"code":-32[67]00/);
  }

  const shim = box.spawn(["mcp"]);
  const refusals = (count) => until(() => shim.messages.length === count);
  await shim.write('{"id":0,"method":"ping"}\n');
  await refusals(1);
  await promptly("nested stdin line", () => shim.write(`${nested}\n`).then(() => refusals(2)));
  await promptly("endless stdin line", () => shim.write("x".repeat(8 * MIB)).then(() => refusals(3)));
  for (let i = 0; i < size(8, 64); i++) await shim.write("x".repeat(8 * MIB));
  await shim.write('\n{"id":9,"method":"ping"}\n');
  await refusals(4);
  assert.match(shim.stdout, /validation_error.*too_large.*"id":9/s);
  assert.deepEqual([box.registry.pid, box.lines.length], [pid, 1]);
}, capped);

scenario(
  "a mebibyte of openers or of nested Markdown is handled, and the window stays usable",
  async (box) => {
    const agent = await box.agent();
    const page = await (await browse(box)).tab();
    const fill = (piece, start = "") => start + piece.repeat((MIB - start.length) / piece.length);
    assert.match(
      await promptly("questions", () => agent.refused("send_message", { body: fill(":::question\nx\n") })),
      /^too_large/,
    );
    const choices = Array.from({ length: 100 }, (_, i) => `- [ ] *Choice* ${i}\n`).join("");
    const bodies = {
      openers: fill(":::question\n"),
      quotes: fill(">"),
      lists: fill("- "),
      emphasis: fill("*a **a "),
      links: fill("[!["),
      images: fill("![]("),
      table: fill("|a|\n", `${"|a".repeat(5000)}|\n${"|-".repeat(5000)}|\n`),
      code: fill("<a ", "```html\n"),
      fences: fill("```js\na\n```\n"),
      "blank lines": fill("\n", ":::question\nx"),
      "10,000 choices": `:::question\nx\n${choices}:::\n`.repeat(100),
      "spread out": `${"*a* [b](c) ".repeat(400)}\n:::question\nx\n${"*a* [b](c) ".repeat(400)}\n:::\n`
        .repeat(100),
    };
    for (const [subject, body] of Object.entries(bodies)) {
      const { thread_id } = await promptly(`send ${subject}`, () => agent.send(body, { subject }));
      await promptly(`show ${subject}`, async () => {
        await page.evaluate((id) => location.hash = `thread=${id}`, thread_id);
        await showsThread(page, subject);
        await page.locator("#reply").press("x");
      });
      assert.equal(await page.locator("#reply").inputValue(), "x");
      await saved(page);
      await press(page, "Escape");
    }
  },
  capped,
);

scenario("generated bad requests over HTTP and MCP give no 500 and no crash", async (box) => {
  const agent = await box.agent();
  const { thread_id, project, questions: [{ key }] } = await agent.send(QUEUE);
  const { message_id: reply } = await box.reply(thread_id, "Hello");
  const { pid, url } = box.registry;
  const { tools } = await agent.client.listTools();
  const odd = [
    thread_id,
    reply,
    key,
    `${thread_id}/${key}`,
    "Redis",
    box.project,
    "__proto__",
    "constructor",
    "",
    "\0",
    "\ud800",
    "../..",
    "%",
    "(",
    "0",
    "-1",
  ];
  const leaf = fc.oneof(
    fc.constantFrom(...odd, 0, 1, -1, 1e308, 0.5, true, null),
    fc.string({ unit: "binary" }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const likely = (good, bad = leaf) =>
    fc.oneof({ arbitrary: good, weight: 3 }, { arbitrary: bad, weight: 1 });
  const text = likely(fc.constantFrom(...odd));
  const number = likely(fc.integer({ min: -1, max: 2 }));
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const answer = some({
    selected: fc.array(text, { maxLength: 2 }),
    other: text,
    text,
    note: text,
    skipped: likely(fc.boolean()),
  });
  const fields = fc.record({
    idempotency_key: text,
    session: text,
    reply_id: text,
    text,
    revision: number,
    seq: number,
    attempt: number,
    state: likely(fc.constantFrom("pending", "delivered")),
    resolved: likely(fc.constant(false)),
    questions: fc.array(fc.record({ key: likely(fc.constant(key)), revision: number, answer }), {
      maxLength: 2,
    }),
    words: text,
    attachments: likely(fc.constant(undefined), fc.array(fc.record({ sha256: text, name: text }))),
  });
  // These answer a good request by never answering, by ending the server, or by removing what the rest work on.
  const routes = ROUTES.filter((route) => !/\/mcp|attend|poll|events|stop|restart/.test(route));
  const http = fc.tuple(
    fc.constantFrom(...routes),
    likely(fc.constantFrom(thread_id, reply), fc.webSegment()),
    some({
      q: text,
      limit: number,
      section: text,
      before: number,
      short_ids: text,
      project: likely(fc.constant(project.id)),
    }),
    likely(fields.map((each) => JSON.stringify(each)), fc.oneof(fc.json(), fc.string({ unit: "binary" }))),
  ).map(([route, id, query, body]) => {
    const [method, pattern] = route.split(" ");
    const search = new URLSearchParams(
      Object.entries(query).map(([name, value]) => [name, JSON.stringify(value).replaceAll('"', "")]),
    );
    return {
      method,
      path: `${pattern.replace(/:\w+/, route.endsWith("delete") ? `x${id}x` : id)}?${search}`,
      body: method === "GET" ? undefined : body,
    };
  });
  const calls = fc.constantFrom(...tools).chain(({ name, inputSchema }) =>
    fc.array(fc.tuple(fc.constantFrom(...Object.keys(inputSchema.properties)), text), { maxLength: 3 }).map(
      (pairs) => {
        const start = {
          send_message: { body: QUEUE },
          wait_for_reply: { thread_id, cursor: 0, timeout_seconds: 1 },
        }[name];
        return [name, {
          ...start,
          project_path: box.project,
          ...Object.fromEntries(pairs),
          ...(start?.timeout_seconds && { timeout_seconds: 1 }),
        }];
      },
    )
  );
  const mcp = likely(
    calls.map((call) => toolCall(...call)),
    fc.oneof(
      fc.json(),
      some({
        jsonrpc: likely(fc.constant("2.0")),
        id: leaf,
        method: likely(fc.constantFrom("initialize", "tools/call", "tools/list")),
        params: leaf,
      }).map((each) => JSON.stringify(each)),
    ),
  )
    .map((body) => ({ method: "POST", path: "/mcp", body }));
  const viaShim = calls.map((call) => ({ call }));

  const requests = await fc.sample(fc.oneof(http, http, mcp, viaShim), {
    seed: 8,
    numRuns: size(1_500, 10_000),
  });
  const statuses = new Set();
  await Promise.all(Array.from({ length: 16 }, async () => {
    for (let request; (request = requests.pop());) {
      const { call, path, ...init } = request;
      const response = call
        ? Response.json(await agent.raw(...call))
        : await fetch(url + path, { ...init, headers: headersFor(box, path) });
      const said = await response.text();
      statuses.add(response.status);
      assert.ok(
        response.status < 500 && !/internal_error|inbox_unavailable/.test(said),
        `${JSON.stringify(request)}: ${said}`,
      );
    }
  }));
  for (const status of [200, 404, 409, 422]) {
    assert.ok(statuses.has(status), `no ${status}, so it got nowhere near the rules`);
  }
  assert.equal(box.registry.pid, pid);
  assert.doesNotMatch(read(join(box.dir, "inbox.log")), /fault/);
}, capped);

scenario("no body is retained, and a row is small whatever its message holds", async (box) => {
  const agent = await (await box.start()).direct();
  const body = (i) =>
    `:::question\n${i} ${"long ".repeat(100_000)}\nHolds up: ${i} ${"work; and".repeat(50_000)}\n:::`;
  async function memoryAfter(messages) {
    for (let i = 0; i < messages; i++) await agent.send(body(i));
    const rows = await box.rows("limit=1000");
    assert.ok(rows.every((row) => JSON.stringify(row).length < 3_000));
    return memoryOf(box.registry.pid);
  }
  const [warm, after] = [await memoryAfter(size(20, 30)), await memoryAfter(size(50, 300))];
  if (FULL) {
    console.log(`${Math.round(warm)} MiB, and ${Math.round(after)} MiB after 300 more messages of 1 MB`);
  }
  assert.ok(after - warm < size(25, 40), `${warm} MiB grew to ${after}`);
}, { ...collected, ignore: !LINUX });

scenario("a million newlines are shown, and 20,000 questions superseded, in linear time", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(`Top${"\n".repeat(MIB - 10)}End`);
  assert.match(await promptly("show newlines", () => box.ok(["show", thread_id])), /End\n$/);
  const body = Array.from({ length: 100 }, (_, i) => `:::question\nQ${i}?\n:::\n`).join("");
  const supersedes = [];
  while (supersedes.length < 200) {
    supersedes.push((await agent.send(body, { reply_to: thread_id })).message_id);
  }
  await promptly("supersede", () => agent.send("Never mind", { reply_to: thread_id, supersedes }));
  assert.equal((await box.rows())[0].questions.open, 0);
});

scenario("out of file descriptors, the server recovers or makes way for the next", async (box) => {
  const server = box.exec(["prlimit", "--nofile=256:256", ...box.command, "--no-open"]);
  await until(() => server.stdout);
  const sockets = [];
  for (let i = 0; i < 300; i++) {
    sockets.push(await Deno.connect({ hostname: "127.0.0.1", port: box.registry.port }).catch(() => null));
  }
  await until(() => server.ended || listDir(`/proc/${server.pid}/fd`).length > 250);
  for (const socket of sockets) socket?.close();
  await box.ok(["send"], { input: "Still there?" });
}, { ignore: !LINUX });
