/** MCP 2026-07-28, through the official client pinned to that revision. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Agent } from "../support/agent.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const REVISION = "2026-07-28";

async function pinned(box, transport, { name = "pinned", roots, defaults } = {}) {
  const client = new Client({ name, version: "1" }, {
    versionNegotiation: { mode: { pin: REVISION } },
    capabilities: roots ? { roots: {} } : {},
  });
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }));
  box.defer(() => client.close());
  await client.connect(transport);
  // This major version of the client takes no result schema before the options.
  const callTool = (params, _schema, options) => client.callTool(params, options);
  return { client, agent: new Agent({ callTool }, defaults) };
}

function stdio(box, { cwd = box.project, env } = {}) {
  const [command, ...args] = [...box.command, "mcp"];
  return new StdioClientTransport({ command, args, cwd, env: { ...box.env, ...env } });
}

/** Lists the tools, sends, cancels a wait, and then waits for the reply. */
async function wholeLoop(box, { client, agent }) {
  assert.equal(client.getNegotiatedProtocolVersion(), REVISION);
  assert.equal(client.getServerVersion().name, "inbox");
  assert.match(client.getInstructions(), /send_message/);
  assert.equal((await client.listTools()).tools.length, 5);
  assert.match(await agent.refused("send_message", {}), /^validation_error/);
  const { thread_id } = await agent.send(QUEUE);

  const cancel = new AbortController();
  // Deno reads a request of over 1 KB in another way, and then misses its end unless the response has begun.
  void agent.wait({ thread_id, padding: "x".repeat(2_000) }, { signal: cancel.signal });
  await box.untilWaiting(thread_id);
  cancel.abort();
  const hasEnded = async () => (await box.thread(thread_id)).agent_status === "present";
  await until(hasEnded, "the wait to end before its own timeout", 20_000);

  const waiting = agent.wait({ thread_id });
  await box.untilWaiting(thread_id);
  await box.reply(thread_id, "Go ahead");
  const { reply, cursor } = await waiting;
  assert.equal(reply.body, "Go ahead");
  // A caller of /mcp confirms a reply by passing its cursor on.
  assert.equal((await agent.wait({ thread_id, cursor, timeout_seconds: 1 })).status, "waiting");
  await box.untilDeliveries(thread_id, "delivered");
}

scenario("a stateless client on stdio sends and waits, and is known by its _meta", async (box) => {
  const transport = stdio(box, { env: { CLAUDE_CODE_SESSION_ID: "its-session" } });
  await wholeLoop(box, await pinned(box, transport, { name: "claude-code" }));
  assert.partialDeepStrictEqual((await box.rows())[0].author, {
    session: "its-session",
    host: "claude-code",
  });
  const listed = await until(async () => (await box.api("sessions")).sessions[0]);
  assert.match(JSON.stringify(listed), /its-session/);
});

scenario(
  "started in the home folder, the shim gets a stateless client's roots with its call",
  async (box) => {
    const roots = [{ uri: pathToFileURL(box.project).href }];
    const { agent } = await pinned(box, stdio(box, { cwd: box.home }), { roots });
    assert.equal((await agent.send("Hello")).project.root, box.project);
  },
);

scenario("a stateless client at /mcp sends and waits", async (box) => {
  const { url, token } = (await box.start()).registry;
  const transport = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
  await wholeLoop(
    box,
    await pinned(box, transport, { defaults: { project_path: box.project, agent_session: "direct" } }),
  );
  assert.equal(transport.sessionId, undefined);
});

scenario("a stateless request that breaks the specification gets its code and its status", async (box) => {
  const { url, token } = (await box.start()).registry;
  const shim = box.spawn(["mcp"]);
  const metaOf = (revision, capabilities = {}) => ({
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  });
  const read = { name: "read_thread", arguments: { project_path: box.project, agent_session: "one" } };
  const cases = [
    { method: "tools/list", status: 200 },
    { method: "tools/list", revision: "2099-01-01", status: 400, code: -32022 },
    { method: "tools/list", params: { _meta: metaOf(REVISION, null) }, status: 400, code: -32602 },
    {
      method: "tools/call",
      status: 400,
      code: -32602,
      headers: { "mcp-name": "7" },
      params: { name: "7", arguments: [] },
    },
    { method: "ping", status: 404, code: -32601 },
    { method: "initialize", status: 404, code: -32601 },
    { method: "tools/list", headers: { "mcp-protocol-version": "2025-11-25" }, status: 400, code: -32020 },
    { method: "tools/list", headers: { "mcp-method": "tools/call" }, status: 400, code: -32020 },
    { method: "tools/call", params: read, status: 400, code: -32020 },
    {
      method: "tools/call",
      params: read,
      headers: { "mcp-name": `=?base64?${btoa(read.name)}?=` },
      status: 200,
    },
  ];
  for (const [id, { method, revision = REVISION, params, headers, status, code }] of cases.entries()) {
    const body = JSON.stringify({
      jsonrpc: "2.0",
      id,
      method,
      params: { _meta: metaOf(revision), ...params },
    });
    const response = await fetch(`${url}/mcp`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "mcp-protocol-version": revision,
        "mcp-method": method,
        ...headers,
      },
      body,
    });
    const answer = await response.json();
    assert.deepEqual([response.status, answer.id, answer.error?.code], [status, id, code], body);
    if (code === -32022) {
      assert.partialDeepStrictEqual(answer.error.data, { supported: [REVISION], requested: revision });
    }
    if (!code) assert.equal(answer.result.resultType, "complete");
    // Stdio has no headers, and in all else gives the same answers.
    if (code === -32020) continue;
    await shim.write(`${body}\n`);
    assert.deepEqual(await until(() => shim.messages.find((each) => each.id === id)), answer);
  }
});
