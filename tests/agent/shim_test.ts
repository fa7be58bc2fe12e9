/** `inbox mcp` as a process. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ListRootsRequestSchema, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
import { HANDSHAKE_REVISIONS } from "../../core/tools/mcp.ts";
import { write } from "../support/files.ts";
import { httpServer, listener } from "../support/net.ts";
import { end } from "../support/processes.ts";
import { QUEUE } from "../support/questions.ts";
import { HAS_GIT, POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const call = (id, name, input) => line({ id, method: "tools/call", params: { name, arguments: input } });
const answer = (shim, id) => until(() => shim.messages.find((message) => message.id === id));

scenario("the shim answers bad lines, stays up, and exits at the end of input during a wait", async (box) => {
  const shim = box.spawn(["mcp"]);
  await shim.write(
    `{not json\n\n[1]\n${line({ id: 1, method: "server/discover" })}${
      call(2, "send_message", { body: QUEUE }).replace("\n", "\r\n")
    }`,
  );
  const { thread_id } = (await answer(shim, 2)).result.structuredContent;
  assert.deepEqual(shim.messages.slice(0, 3).map(({ id, error }) => [id, error.code]), [[null, -32700], [
    null,
    -32600,
  ], [1, -32601]]);
  await shim.write(call(3, "wait_for_reply", { thread_id }) + line({ id: 4, method: "ping" }));
  await answer(shim, 4);
  await box.untilWaiting(thread_id);
  assert.equal((await shim.finish()).code, 0);
  assert.ok(shim.messages.every(({ jsonrpc, id }) => jsonrpc === "2.0" && id !== 3));
});

scenario("a cancellation that crosses the result leaves the reply undelivered", async (box) => {
  const shim = box.spawn(["mcp"]);
  await shim.write(call(1, "send_message", { body: QUEUE }));
  const { thread_id } = (await answer(shim, 1)).result.structuredContent;
  await box.reply(thread_id, "Hello");
  await shim.write(call(2, "wait_for_reply", {}));
  await box.untilDeliveries(thread_id, "delivered");
  await shim.write(
    line({ method: "notifications/cancelled", params: { requestId: 2 } }) + call(3, "wait_for_reply", {}),
  );
  assert.equal((await answer(shim, 3)).result.structuredContent.reply.body, "Hello");
});

scenario(
  "a linked worktree belongs to its repository's project, and keeps its own branch and names",
  async (box) => {
    const main = box.repository("店 shop");
    const linked = join(box.root, "linked");
    box.git(main, "commit", "-q", "--allow-empty", "-m", "start");
    box.git(main, "worktree", "add", "-q", "-b", "feature/x", linked);
    const agent = await box.agent({ cwd: linked });
    const there = await agent.send("Linked", { thread: "work" });
    const here = await agent.send("Main", { thread: "work", project_path: join(main, "src") });
    assert.partialDeepStrictEqual(there.project, { root: main, name: "店 shop" });
    assert.deepEqual([here.project, here.new_thread], [there.project, true]);
    assert.deepEqual((await box.rows()).map(({ author }) => [author.worktree, author.branch]), [[
      main,
      "main",
    ], [linked, "feature/x"]]);
  },
  { ignore: !HAS_GIT },
);

scenario("started in the home folder, the shim asks for the client's roots", async (box) => {
  const roots = [{ uri: pathToFileURL(join(box.project, "src")).href }];
  const agent = await box.agent({
    cwd: box.home,
    capabilities: { roots: {} },
    setUp: (client) => client.setRequestHandler(ListRootsRequestSchema, () => ({ roots })),
  });
  assert.equal((await agent.send("Hello")).project.root, box.project);
});

scenario("the session is the host's own, else one id for each process", async (box) => {
  const env = { CLAUDE_CODE_SESSION_ID: "claude-session" };
  const [claude, other] = await Promise.all([box.agent({ name: "claude-code", env }), box.agent({ env })]);
  for (const agent of [claude, other, other]) await agent.send("Hello");
  const [third, second, first] = (await box.rows()).map(({ author }) => author);
  assert.partialDeepStrictEqual(first, { session: "claude-session", host: "claude-code" });
  assert.match(second.session, /^ses_[0-9A-Z]{26}$/);
  assert.equal(third.session, second.session);
});

scenario("a wait carries on through kill -9 and a restart, and ends at a stop", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const waiting = agent.wait({ thread_id });
  await box.untilWaiting(thread_id);
  const before = box.registry;
  await box.killServer();
  await until(() => box.registry.pid !== before.pid);
  await box.untilWaiting(thread_id);
  await box.ok(["restart"]);
  await box.reply(thread_id, "Still there?");
  const { reply, cursor } = await waiting;
  assert.equal(reply.body, "Still there?");

  const stopped = agent.refused("wait_for_reply", { thread_id, cursor });
  await box.untilWaiting(thread_id);
  await box.ok(["stop"]);
  assert.match(await stopped, /^inbox_stopped/);
  assert.equal((await box.run(["status"])).code, 1);
  await agent.send("A new call starts it again");
});

scenario("whatever took the port never gets the token or a message", async (box) => {
  const agent = await box.agent();
  const { port, serverSession, pid } = box.registry;
  await agent.read({});
  await box.killServer();
  const seen = [];
  httpServer(box, async (request) => {
    seen.push([request.method, request.headers.get("authorization"), await request.text()]);
    return Response.json({ ok: true, app: "inbox", serverSession, pid, proof: "0" });
  }, port);
  // Under Wine, the port of a process that was killed goes on taking connections for a moment.
  const options = () => ({ signal: AbortSignal.timeout(1_000) });
  await until(() =>
    fetch(`http://127.0.0.1:${port}`, options()).then((response) => response.text(), () => false)
  );
  const before = seen.length;
  await agent.send("A secret");
  assert.ok(seen.length > before);
  for (const request of seen) assert.deepEqual(request, ["GET", null, ""]);
});

scenario("loopback calls never go through a proxy", async (box) => {
  let connections = 0;
  const proxy = `http://127.0.0.1:${listener(box, (connection) => (connections++, connection.close())).port}`;
  Object.assign(box.env, {
    HTTP_PROXY: proxy,
    http_proxy: proxy,
    ALL_PROXY: proxy,
    no_proxy: "example.invalid",
  });
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  await box.reply(thread_id, "Direct");
  assert.equal((await agent.wait({})).reply.body, "Direct");
  await box.untilDeliveries(thread_id, "delivered");
  for (const command of ["status", "url", "send", "restart", "stop"]) {
    await box.ok([command], { input: "Hello" });
  }
  assert.equal(connections, 0);

  await box.exec([Deno.execPath(), "eval", `await fetch("${proxy}")`]).finish();
  assert.ok(connections > 0, "the listener does count connections");
});

scenario("the shim lists its tools while the Inbox does not answer", async (box) => {
  const { pid } = (await box.start()).registry;
  end(pid, "SIGSTOP");
  box.defer(() => end(pid, "SIGCONT"));
  const { client } = await box.agent({ started: false });
  assert.equal((await client.listTools()).tools.length, 5);
  assert.deepEqual(HANDSHAKE_REVISIONS, SUPPORTED_PROTOCOL_VERSIONS);
}, { ignore: !POSIX });

scenario("a wait ends near its timeout while the server is paused, and its reply keeps", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const waiting = agent.wait({ thread_id, timeout_seconds: 2 }, { timeout: 20_000 });
  await box.untilWaiting(thread_id);
  const { pid } = box.registry;
  end(pid, "SIGSTOP");
  box.defer(() => end(pid, "SIGCONT"));
  assert.equal((await waiting).status, "waiting");
  const late = await box.agent({ started: false });
  assert.equal((await late.wait({ timeout_seconds: 1 }, { timeout: 20_000 })).status, "waiting");
  end(pid, "SIGCONT");
  await box.reply(thread_id, "Awake");
  assert.partialDeepStrictEqual((await agent.wait({})).reply, { body: "Awake", repeat: false });
}, { ignore: !POSIX });

scenario(
  "a session keeps its project when its worktree is removed, even before its first call",
  async (box) => {
    const linked = join(box.root, "linked");
    box.git(box.project, "commit", "-q", "--allow-empty", "-m", "start");
    box.git(box.project, "worktree", "add", "-q", linked);
    const [early, late] = [await box.agent({ cwd: linked }), await box.agent({ cwd: linked })];
    const { thread_id } = await early.send(QUEUE, { thread: "work" });
    // git removes a worktree file by file, and a call can come in between.
    Deno.removeSync(join(linked, ".git"));
    assert.equal((await early.send("Meanwhile", { thread: "work" })).thread_id, thread_id);
    Deno.removeSync(linked);
    box.git(box.project, "worktree", "prune");
    await box.reply(thread_id, "Go on");
    await box.ok(["stop"]);
    assert.equal((await early.wait({})).reply.body, "Go on");
    const attachments = [write(join(box.root, "notes.txt"), "notes")];
    for (const agent of [early, late]) {
      assert.equal((await agent.send("More", { thread: "work", attachments })).thread_id, thread_id);
    }
  },
  { ignore: !POSIX },
);

const initialize = (protocolVersion) =>
  line({
    id: 0,
    method: "initialize",
    params: { protocolVersion, capabilities: {}, clientInfo: { name: "x", version: "1" } },
  });

scenario("a call over the limit is refused under its own id, wherever that stands", async (box) => {
  const body = `"id":7} ${"x".repeat(8 * 2 ** 20)}`;
  await assert.rejects(
    (await box.agent()).raw("send_message", { body }, { timeout: 20_000 }),
    /too_large.*7 MiB/,
  );
  const shim = box.spawn(["mcp"]);
  await shim.write(call("first", "send_message", { body }));
  assert.match((await answer(shim, "first")).error.message, /too_large/);
});

scenario("a batch is answered as one where the protocol's version has batches", async (box) => {
  const members = [
    call(1, "send_message", { body: QUEUE }),
    line({ method: "notifications/initialized" }),
    "7",
    line({ id: 2, method: "ping" }),
  ];
  const batch = `[${members.map((each) => each.trim())}]\n`;
  const [old, recent] = [box.spawn(["mcp"]), box.spawn(["mcp"])];
  await old.write(initialize("2025-03-26") + batch);
  await recent.write(initialize("2025-06-18") + batch);
  const responses = await until(() => old.messages.find(Array.isArray));
  assert.deepEqual(responses.map(({ id, error }) => `${id} ${error?.code}`).sort(), [
    "1 undefined",
    "2 undefined",
    "null -32600",
  ]);
  assert.match((await answer(recent, null)).error.message, /has no batches/);
});

scenario("a request that MCP does not allow gets an error that names the cause", async (box) => {
  const shim = box.spawn(["mcp"]);
  await shim.write(
    line({ id: 1, method: "tools/call", params: { name: "read_thread", arguments: [] } }) +
      line({ id: 2, method: "tools/list", params: { _meta: 7 } }) + line({ id: 3, params: {} }),
  );
  assert.partialDeepStrictEqual(await answer(shim, 1), { error: { code: -32602 } });
  assert.partialDeepStrictEqual(await answer(shim, 3), { error: { code: -32600 } });
  await answer(shim, 2);
  assert.doesNotMatch(shim.stdout, /undefined|object Object/);
});

scenario("whatever took the shims' port gets a greeting with no token, and nothing more", async (box) => {
  const agent = await box.agent();
  await agent.read({});
  const { connectionPort, token } = box.registry;
  await box.killServer();
  const heard = [];
  listener(box, async (connection) => {
    const bytes = new Uint8Array(1000);
    const greeting = new TextDecoder().decode(bytes.subarray(0, await connection.read(bytes)));
    // It has nothing better to answer with than the shim's own proof.
    await connection.write(new TextEncoder().encode(greeting.slice(37)));
    heard.push(greeting + await new Response(connection.readable).text());
  }, connectionPort);
  await agent.send("A secret");
  await until(() => heard.length);
  for (const text of heard) assert.ok(/^[\w-]{36}!\w{64}\n$/.test(text) && !text.includes(token), text);
});

scenario("the shims' port closes on anything but a shim's proof", async (box) => {
  const { connectionPort: port } = (await box.start()).registry;
  const nonce = crypto.randomUUID();
  const request = line({
    id: 1,
    method: "call",
    params: { callId: 1, name: "read_thread", input: {}, facts: { wakes: false } },
  });
  const { proof } = await box.api(`health?nonce=${nonce}`);
  for (const text of [`${nonce}!${proof}\n${request}`, `POST / HTTP/1.1\r\n\r\n${request}`, ""]) {
    using connection = await Deno.connect({ hostname: "127.0.0.1", port });
    await connection.write(new TextEncoder().encode(text));
    assert.equal(await connection.read(new Uint8Array(1)).catch(() => null), null);
  }
});

scenario("a client that ends its input at once still gets every answer", async (box) => {
  const requests = Array.from(
    { length: 50 },
    (_, id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/list" })}\n`,
  );
  const { stdout } = await box.run(["mcp"], { input: requests.join("") });
  assert.equal(stdout.trim().split("\n").length, requests.length);
});
