/** MCP 2026-07-28, through the official client pinned to that revision. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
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
  void agent.wait({ thread_id }, { signal: cancel.signal });
  await box.untilWaiting(thread_id);
  cancel.abort();
  await box.untilAgent(thread_id, "present");

  const waiting = agent.wait({ thread_id });
  await box.untilWaiting(thread_id);
  await box.reply(thread_id, "Go ahead");
  assert.equal((await waiting).reply.body, "Go ahead");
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
