/** Pairing, the devices' port, and a phone behind a TLS proxy. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { hashOf } from "../../store/keys.ts";
import { browse, button, checkAccessible, lists, radio, sees } from "../support/browser.ts";
import { callDevicePort as call, devicesOf, ORIGIN, paired, pairing } from "../support/devices.ts";
import { filesIn } from "../support/files.ts";
import { joined } from "../support/machines.ts";
import { listener, rawRequest } from "../support/net.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { DEVICE_ROUTES, ROUTES } from "../support/routes.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { PHONE_HOST, tlsProxy } from "../support/tls_proxy.ts";
import { until } from "../support/waiting.ts";

const isOpen = (port) =>
  Deno.connect({ hostname: "127.0.0.1", port }).then((open) => (open.close(), true), () => false);

scenario("a code works once, for its origin, and gives a key that is stored as a hash", async (box) => {
  assert.deepEqual(await devicesOf(box), { port: null, devices: [], browsers: [] });
  for (
    const url of ["http://phone.test", "phone.test", "https://phone.test/inbox", "https://me@phone.test"]
  ) {
    assert.match((await box.run(["pair", url])).stderr, /with https:\/\/ and no path/);
  }
  const taken = listener(box, () => {}).port;
  assert.match((await box.run(["pair", ORIGIN, "--port", `${taken}`])).stderr, /is taken/);
  assert.match((await box.run(["pair", "HTTPS://Phone.test/"])).stderr, /tailscale serve --bg \d+.*█/s);
  const { code, port } = await pairing(box);
  const forMain = (await box.api("sign-in-codes", {})).code;
  assert.equal((await call(port, "sign-in", { body: { code: forMain } })).status, 401);
  assert.equal((await box.api("sign-in", { code })).status, 401);
  assert.equal((await call(port, "sign-in", { body: { code }, origin: "https://evil.test" })).status, 403);
  const { key } = await call(port, "sign-in", { body: { code } });
  assert.deepEqual([...box.holding(key), ...box.holding(code)], []);
  await box.ok(["restart"]);
  assert.equal((await call(port, "threads", { key })).status, 200);
  assert.match((await box.run(["pair", ORIGIN, "--port", `${taken}`])).stderr, /unpair --all/);
  assert.equal((await call(port, "sign-in", { body: { code } })).status, 401);
  assert.equal((await call(port, "threads", { key })).reason, "raced");
});

scenario("on the devices' port only a device's key works, and only on the shared routes", async (box) => {
  const { port, key } = await paired(box);
  const status = async (route, port, secret, headers?) => {
    const [method, path] = route.replace(/:\w+/g, "x").split(" ");
    const all = { authorization: `Bearer ${secret}`, ...headers };
    return (await rawRequest(port, { method, path, headers: all, body: method === "GET" ? "" : "{}" }))
      .status;
  };
  const guarded = (route) => /api|mcp/.test(route) && !/sign-in$|health/.test(route);
  for (const route of ROUTES.filter(guarded)) {
    assert.equal(await status(route, box.registry.port, key), 401, `${route} on the main port`);
    if (!DEVICE_ROUTES.includes(route)) assert.equal(await status(route, port, key), 404, route);
    else if (route.startsWith("POST")) {
      assert.equal(await status(route, port, key, { origin: "https://evil.test" }), 403);
    }
    for (const secret of route.includes("api") ? [box.key, box.registry.token, ""] : []) {
      assert.equal(await status(route, port, secret), 401, route);
    }
  }
  assert.deepEqual(
    DEVICE_ROUTES.filter((route) => /devices|sign-in-codes|bridge|control|mcp|notify/.test(route)),
    [],
  );
});

scenario("revoking one leaves the others, and the port closes 90 days after the last", async (box) => {
  const [first, second] = [await paired(box), await paired(box)];
  const { port, devices } = await devicesOf(box);
  const { id } = devices.find(({ id }) => hashOf(first.key).startsWith(id));
  const events = await fetch(`http://127.0.0.1:${port}/api/inbox/events`, {
    headers: { authorization: `Bearer ${first.key}` },
  });
  await (await box.agent()).send("Hello");
  await until(() => box.recorded("notified").length, "the desktop to notify, although a phone is open");
  await box.ok(["unpair", id]);
  await events.text();
  assert.deepEqual([
    (await call(port, "threads", first)).status,
    (await call(port, "threads", second)).status,
  ], [401, 200]);
  assert.match((await box.run(["unpair", id])).stderr, /No device or browser has that id/);
  await box.ok(["unpair", "--all"]);
  await box.ok(["restart"]);
  assert.equal((await call(port, "threads", second)).reason, "revoked");
  const longAgo = new Date(Date.now() - 91 * 86_400_000);
  for (const path of filesIn(join(box.dir, "keys"))) Deno.utimeSync(path, longAgo, longAgo);
  await box.ok(["restart"]);
  assert.equal(await isOpen(port), false);
  assert.equal((await paired(box)).port, port, "the proxy's settings still hold");
}, { ignore: !POSIX });

scenario("a new key, or a port that was taken, revokes every device", async (box) => {
  const { port, key } = await paired(box);
  await box.ok(["url", "--reset"]);
  assert.deepEqual((await devicesOf(box)).devices, []);
  assert.equal((await call(port, "threads", { key })).status, 401);

  await paired(box);
  await box.ok(["stop"]);
  listener(box, () => {}, port);
  assert.partialDeepStrictEqual(await devicesOf(box), { port: null });
  assert.deepEqual((await devicesOf(box)).devices, []);
  assert.equal((await box.api("threads")).notice.code, "devices_revoked");
  assert.notEqual((await paired(box)).port, port);
});

for (const rewritesHost of [false, true]) {
  scenario(
    `a phone pairs, answers, wakes and is revoked, with the Host ${rewritesHost ? "rewritten" : "kept"}`,
    async (box) => {
      const far = await joined(box);
      const agent = await far.agent();
      const { thread_id } = await agent.send(QUEUE);
      const proxy = await tlsProxy(box, { rewritesHost });
      const link = (await box.ok(["pair", proxy.origin])).trim();
      proxy.target = (await devicesOf(box)).port;
      const { context } = await browse(box, {
        args: [
          `--host-resolver-rules=MAP ${PHONE_HOST} 127.0.0.1`,
          "--no-proxy-server",
          "--ignore-certificate-errors",
        ],
        failures: /401|502|ERR_INCOMPLETE_CHUNKED/,
        viewport: { width: 375, height: 700 },
        isMobile: true,
        hasTouch: true,
        userAgent: "Mozilla/5.0 (iPhone)",
      });
      const page = await context.newPage();
      await page.goto(rewritesHost ? link : proxy.origin);
      if (!rewritesHost) {
        await page.getByLabel("Pairing link").fill(link);
        await button(page, "Pair").tap();
      }
      await page.locator(".row").tap();
      await radio(page, "SQS").tap();
      await button(page, "Send").tap();
      assert.match((await agent.wait({ thread_id })).reply.body, /Answer: SQS/);
      const { manifest, errors } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
      assert.deepEqual([manifest.display, manifest.icons.length, errors], ["kStandalone", 1, []]);

      proxy.frozen = proxy.streams;
      await agent.send(ask("While it slept?"));
      await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      await until(() => proxy.streams > proxy.frozen, "a new stream");
      await lists(page, "While it slept?", "Which queue?");
      await agent.send(ask("After it woke?"));
      await lists(page, "While it slept?", "After it woke?", "Which queue?");

      // One of the two is asleep as it is revoked, and hears nothing of it.
      const sleeps = rewritesHost;
      proxy.asleep = sleeps;
      if (sleeps) proxy.frozen = proxy.streams;
      const desktop = await (await browse(box)).tab();
      await button(desktop, "Settings").click();
      await sees(desktop, "iPhone");
      await checkAccessible(desktop);
      await button(desktop, "Revoke").click();
      await sees(desktop, "None is paired");
      if (sleeps) {
        await desktop.close();
        await box.ok(["restart"]);
        assert.equal(await page.locator(".row").count(), 3);
        proxy.asleep = false;
        await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      }
      await sees(page, "This device is not paired");
      assert.equal(await page.locator(".row").count(), 0);
      assert.equal(await page.evaluate(() => localStorage.getItem("inbox.key")), null);
      await checkAccessible(page);
    },
    { ignore: !POSIX },
  );
}
