/** Every guard, on every route, over raw TCP. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { scopedWorker } from "../../server/scope.ts";
import { filesIn, read, write } from "../support/files.ts";
import { rawRequest } from "../support/net.ts";
import { QUEUE } from "../support/questions.ts";
import { ROUTES } from "../support/routes.ts";
import { LINUX, POSIX, scenario } from "../support/sandbox.ts";

const OPEN = ["GET /", "GET /assets/:name", "GET /api/inbox/health", "POST /api/inbox/sign-in"];

scenario("every guard refuses on every route that it covers, and nothing is written", async (box) => {
  const agent = await box.agent();
  const { message_id, project } = await agent.send(QUEUE);
  const { port, token } = box.registry;
  const [asAgent, asPerson] = [token, box.key].map((secret) => ({ authorization: `Bearer ${secret}` }));
  // A body that every write would accept.
  const fields = {
    questions: [{ key: "q-08a1a8c5", revision: 0, answer: { selected: ["SQS"] } }],
    idempotency_key: "k",
    revision: 0,
    text: "x",
    seq: 1,
  };
  // The notifier records the question in its own time.
  const snapshot = () =>
    filesIn(box.dir).filter((path) => !/\.lock$|pushed\.json/.test(path)).map((path) => [path, read(path)]);
  const before = snapshot();
  assert.ok(ROUTES.length > 15);

  for (const route of ROUTES) {
    const [method, pattern] = route.split(" ");
    const path = pattern.replace(/:\w+/g, pattern.includes("projects") ? project.id : message_id);
    const forAgents = /^\/mcp|\/control\/|\/bridge\//.test(path);
    const own = forAgents ? asAgent : asPerson;
    const refuses = async (headers, status, code, more) => {
      const body = method === "GET" ? "" : JSON.stringify({ ...fields, ...more });
      const result = await rawRequest(port, { method, path, headers, body });
      assert.deepEqual(
        [result.status, result.code],
        [status, code],
        `${route} with ${JSON.stringify(headers)}`,
      );
      assert.doesNotMatch(result.text, /access-control-allow/i);
    };

    for (
      const host of [
        "evil.example",
        `127.0.0.1.evil.example:${port}`,
        `localhost:${port}@evil.example`,
        "0.0.0.0",
      ]
    ) {
      await refuses({ ...own, host }, 403, "forbidden_host");
    }
    if (forAgents) {
      for (const origin of [`http://127.0.0.1:${port}`, "null"]) {
        await refuses({ ...own, origin }, 403, "origin_not_allowed");
      }
      if (path.includes("control")) await refuses({ ...own, host: "127.0.0.1:1" }, 403, "forbidden_host");
    } else if (method === "POST") {
      for (
        const origin of ["null", "http://evil.example", "http://127.0.0.1:1", `http://localhost:${port}`]
      ) {
        await refuses({ ...own, origin }, 403, "cross_origin");
      }
      // Another machine checks its own session.
      if (!/\/blobs$|\/machines\//.test(path)) {
        await refuses(own, 409, "session_mismatch", { serverSession: "earlier" });
      }
    }
    if (OPEN.includes(route)) continue;
    for (
      const headers of [{}, forAgents ? asPerson : asAgent, { authorization: "Bearer " }, {
        authorization: `${own.authorization}0`,
      }, { cookie: `key=${box.key}` }]
    ) {
      await refuses(headers, 401, "unauthorized");
    }
  }
  assert.deepEqual(snapshot(), before);

  const forwarded = { ...asPerson, host: "localhost:9", origin: "http://localhost:9" };
  const allowed = await rawRequest(port, {
    method: "POST",
    path: `/api/inbox/messages/${message_id}/picks`,
    headers: forwarded,
    body: JSON.stringify(fields),
  });
  assert.equal(allowed.status, 200, "the same request passes through a forward on another port");
  const garbled = await rawRequest(port, {
    method: "POST",
    path: `/api/inbox/messages/${message_id}/picks`,
    headers: asPerson,
    body: "{",
  });
  assert.deepEqual([garbled.status, garbled.code], [422, "validation_error"]);
});

scenario("the page has a strict CSP and no key", async (box) => {
  await box.start();
  const response = await fetch(box.registry.url);
  const policy = response.headers.get("content-security-policy");
  for (const part of ["default-src 'none'", "frame-ancestors 'none'"]) assert.ok(policy.includes(part));
  assert.doesNotMatch(policy, /unsafe/);
  assert.ok(!(await response.text()).includes(box.key));
});

scenario("the sockets are bound to 127.0.0.1 only, whatever the environment says", async (box) => {
  await box.ok(["--background"], { env: { HOST: "0.0.0.0", DENO_SERVE_ADDRESS: "tcp:0.0.0.0:0" } });
  for (const number of [box.registry.port, box.registry.connectionPort]) {
    const port = number.toString(16).toUpperCase().padStart(4, "0");
    const listening = ["tcp", "tcp6"].flatMap((table) => read(`/proc/net/${table}`).split("\n"))
      .map((line) => line.trim().split(/\s+/)).filter(([, local, , state]) =>
        state === "0A" && local.endsWith(`:${port}`)
      );
    assert.deepEqual(listening.map(([, local]) => local), [`0100007F:${port}`]);
  }
}, { ignore: !LINUX });

scenario("the data folder is private", async (box) => {
  await (await box.agent()).send("Hello");
  for (const path of filesIn(box.dir)) {
    assert.equal(Deno.statSync(path).mode & 0o777, 0o600, path);
    assert.equal(Deno.statSync(join(path, "..")).mode & 0o777, 0o700, path);
  }
}, { ignore: !POSIX });

scenario("the server's Worker can use the data folder and nothing else", async (box) => {
  const inside = write(join(box.dir, "inside"), "x");
  const outside = write(join(box.home, "outside"), "x");
  const worker = scopedWorker(new URL("../support/scope_probe.ts", import.meta.url), box.dir);
  box.defer(() => worker.terminate());
  worker.postMessage({ inside, outside, program: Deno.execPath() });
  const { data } = await new Promise((resolve) => worker.onmessage = resolve);
  assert.deepEqual(data, {
    inside: "allowed",
    read: "NotCapable",
    write: "NotCapable",
    run: "NotCapable",
    env: "NotCapable",
    sys: "NotCapable",
    otherHost: "prompt",
  });
});
