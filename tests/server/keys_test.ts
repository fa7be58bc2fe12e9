/** Reading gives no power: keys, links and sign-in codes. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { hashOf } from "../../store/keys.ts";
import { challengeOf, proofOf } from "../../store/secrets.ts";
import { browse, button, checkAccessible, sees } from "../support/browser.ts";
import { callDevicePort, paired } from "../support/devices.ts";
import { filesIn, read, write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { followEvents, httpServer, listener, rawRequest } from "../support/net.ts";
import { QUEUE } from "../support/questions.ts";
import { HAS_HISTORY, releasedCommand, RELEASES } from "../support/released.ts";
import { ROUTES } from "../support/routes.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { CAN_MOUNT, readOnlyCommand, smallDisk } from "../support/small_disk.ts";
import { until } from "../support/waiting.ts";

const DAY = 86_400_000;
const newCode = async (box) => (await box.api("sign-in-codes", {})).code;
const browsersOf = async (box) => JSON.parse(await box.ok(["devices", "--json"])).browsers;
const keyFiles = (box) => filesIn(join(box.dir, "keys"));

async function callWith(box, key, path, body?) {
  const response = await fetch(`${box.registry.url}/api/inbox/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });
  return { status: response.status, ...await response.json() };
}

/** Makes it that many days since a key was used. */
function age(box, key, days) {
  const then = new Date(Date.now() - days * DAY);
  Deno.utimeSync(keyFiles(box).find((path) => path.includes(hashOf(key))), then, then);
}

scenario("nothing that can be read in Inbox's folders opens any route of the person", async (box) => {
  const host = await liveSession(box);
  const prompt = await host.raise();
  await host.ask("A thread");
  const [link, browser] = [await box.linkKey(), (await box.api("sign-in", { code: await newCode(box) })).key];
  const device = await paired(box);
  await box.ok(["pair", "https://phone.test"]);
  await newCode(box);
  await box.ok(["notify", "--", "true"]);
  await box.ok(["connect", "pi"]);
  // A command that is running has a key too.
  const pipe = box.spawn(["pipe"]);
  await pipe.write(`${JSON.stringify({ id: 1, step: "hello" })}\n`);
  assert.deepEqual([await box.takes(link), await box.takes(browser)], [true, true]);

  const bytes = filesIn(box.home).flatMap((
    path,
  ) => [path, new TextDecoder("latin1").decode(Deno.readFileSync(path))]);
  const words = bytes.flatMap((
    text,
  ) => [...text.match(/[\w-]{32,200}/g) ?? [], ...text.match(/[0-9a-f]{64}/g) ?? []]);
  const found = new Set(words);
  for (const known of [box.registry.token, hashOf(link), hashOf(device.key)]) assert.ok(found.has(known));
  const routes = ROUTES.filter((route) =>
    /\/api\//.test(route) && !/health|sign-in$|control|bridge/.test(route)
  );
  assert.ok(routes.length > 30);
  for (const secret of found) {
    for (const route of routes) {
      const [method, pattern] = route.split(" ");
      const request = {
        method,
        path: pattern.replace(/:\w+/g, prompt.id),
        headers: { authorization: `Bearer ${secret}` },
      };
      assert.equal((await rawRequest(box.registry.port, request)).status, 401, `${route} took ${secret}`);
    }
    assert.equal((await callWith(box, "", "sign-in", { code: secret })).status, 401);
    assert.equal((await callDevicePort(device.port, "threads", { key: secret })).status, 401);
    assert.equal((await callDevicePort(device.port, "sign-in", { body: { code: secret } })).status, 401);
  }
  assert.deepEqual(host.requests(), []);
  assert.ok(await box.takes(browser), "and no guess has revoked a key");
}, { ignore: !POSIX });

scenario("with all that can be read, a program on a stopped Inbox's ports can allow nothing", async (box) => {
  const host = await liveSession(box);
  await host.raise();
  const { port, connectionPort, token, serverSession, pid } = box.registry;
  await box.killServer();
  const [heard, keys] = [[], []];
  listener(box, async (connection) => {
    const bytes = new Uint8Array(1000);
    const nonce = new TextDecoder().decode(bytes.subarray(0, await connection.read(bytes))).slice(0, 36);
    await connection.write(
      new TextEncoder().encode(`${await proofOf(token, challengeOf(box.dir, nonce))}\n`),
    );
    await connection.closeWrite();
    heard.push(await new Response(connection.readable).text());
  }, connectionPort);
  httpServer(box, async ({ url, headers }) => {
    keys.push(...headers.has("authorization") ? [headers.get("authorization")] : []);
    const proof = await proofOf(token, challengeOf(box.dir, new URL(url).searchParams.get("nonce")));
    return Response.json({ ok: true, app: "inbox", serverSession, pid, proof });
  }, port);
  await until(() => heard.length, "the shim to try the port");
  assert.equal(heard[0], "", "the shim tells it of no dialog");
  await box.ok(["list"]);
  assert.deepEqual(keys, [], "and a command gives it no key");
}, { ignore: !POSIX });

scenario("each link has a new key, a command leaves none, and a reset revokes all for good", async (box) => {
  const keys = [await box.linkKey(), await box.linkKey()];
  assert.notEqual(...keys);
  await box.ok(["list"]);
  assert.equal(keyFiles(box).length, 2);
  assert.deepEqual(keys.flatMap((key) => box.holding(key)), []);
  assert.deepEqual(await Promise.all(keys.map((key) => box.takes(key))), [true, true]);

  const stream = await followEvents(box, { headers: { authorization: `Bearer ${keys[0]}` } });
  const [code, backup] = [await newCode(box), keyFiles(box).map((path) => [path, read(path)])];
  keys.push(await box.linkKey("--reset"));
  for (const [path, text] of backup) write(path, text);
  await until(() => stream.closed);
  assert.deepEqual(await Promise.all(keys.map((key) => box.takes(key))), [false, false, true]);
  assert.equal((await box.api("sign-in", { code })).status, 401);
});

scenario("a link lapses after a day unused, and a key after 90 days without use", async (box) => {
  const [unused, fresh, idle, busy] = [
    await box.linkKey(),
    await box.linkKey(),
    await box.linkKey(),
    await box.linkKey(),
  ];
  for (const key of [idle, busy]) await box.takes(key);
  for (const [key, days] of [[unused, 1.1], [fresh, 0.9], [idle, 91], [busy, 89]]) age(box, key, days);
  assert.match((await callWith(box, unused, "threads")).error, /lapsed.*inbox url/);
  await box.ok(["restart"]);
  const taken = await Promise.all([unused, fresh, idle, busy].map((key) => box.takes(key)));
  assert.deepEqual(taken, [false, true, false, true]);
  for (const { last_seen } of await browsersOf(box)) assert.ok(Date.now() - Date.parse(last_seen) < DAY / 2);

  age(box, unused, 2);
  age(box, idle, 91);
  await box.ok(["restart"]);
  assert.equal(keyFiles(box).length, 2, "what ended long ago is forgotten");
});

scenario("a code that is presented twice revokes all that came of it, also after a restart", async (box) => {
  await box.start();
  const [code, bystander] = [await newCode(box), await box.linkKey()];
  const { key } = await callWith(box, "", "sign-in", { code });
  const further = async () => (await callWith(box, key, "sign-in-codes", {})).code;
  const second = (await callWith(box, "", "sign-in", { code: await further() })).key;
  const { port, link } = await callWith(box, second, "devices/pair", { url: "https://phone.test" });
  const device = await callDevicePort(port, "sign-in", { body: { code: link.split("=")[1] } });
  await box.ok(["restart"]);
  const spare = await further();

  const again = await callWith(box, "", "sign-in", { code });
  assert.deepEqual([again.status, again.reason], [401, "raced"]);
  assert.deepEqual(await Promise.all([key, second, bystander].map((each) => box.takes(each))), [
    false,
    false,
    true,
  ]);
  assert.equal((await callDevicePort(port, "threads", device)).status, 401);
  assert.equal((await callWith(box, "", "sign-in", { code: spare })).status, 401);
  assert.equal((await box.api("threads")).notice.code, "code_reused");
});

scenario(
  "the window says why, whoever was first with the code, and its own history revokes nothing",
  async (box) => {
    await box.start();
    const { context } = await browse(box, { failures: /401/ });
    const open = async (code) => {
      const page = await context.newPage();
      await page.goto(`${box.registry.url}/#code=${code}`);
      return page;
    };
    const lost = await newCode(box);
    const { key } = await callWith(box, "", "sign-in", { code: lost });
    const late = await open(lost);
    await sees(late, "was opened twice");
    assert.equal(await box.takes(key), false);
    await checkAccessible(late);
    await late.close();
    await box.api("notice/dismiss", {});

    const won = await newCode(box);
    const pages = [];
    for (const code of [won, won, await newCode(box)]) {
      pages.push(await open(code));
      await sees(pages.at(-1), "Your agents' questions will land here");
    }
    assert.deepEqual((await browsersOf(box)).length, 1, "a browser that is signed in keeps its key");
    await callWith(box, "", "sign-in", { code: won });
    for (const page of pages) {
      await sees(page, "Not signed in");
      await sees(page, "was opened twice");
    }
  },
  { ignore: !POSIX },
);

scenario("browsers are listed and revoked as devices are", async (box) => {
  await (await box.agent()).send(QUEUE);
  const [mine, other] = [await box.linkKey(), await box.linkKey()];
  const page = await (await browse(box, { failures: /401/ })).context.newPage();
  await page.goto(`${box.registry.url}/#key=${mine}`);
  await button(page, "Settings").click();
  await sees(page, "This browser");
  await checkAccessible(page);
  assert.match(await box.ok(["devices"]), /Browsers:\n.* Chrome on \w+ .*\n.* Unused link /);
  await button(page, "Revoke").click();
  await until(async () => (await browsersOf(box)).length === 1);
  assert.equal(await box.takes(other), false);
  await box.ok(["unpair", "--all"]);
  await box.ok(["unpair", (await browsersOf(box))[0].id]);
  await sees(page, "This key was revoked.");
}, { ignore: !POSIX });

scenario(
  "where the data folder cannot be written, no command acts as the person, and scripts still ask",
  async (box) => {
    const host = await liveSession(box);
    const { thread_id } = await host.ask("A thread");
    const ran = join(box.root, "ran");
    const sandboxed = (args) => box.exec([...readOnlyCommand(box), ...args]);
    const refused = [
      [],
      ["url"],
      ["url", "--reset"],
      ["list"],
      ["show", thread_id],
      ["resolve", thread_id],
      ["pair", "https://phone.test"],
      ["unpair", "--all"],
      ["notify", "--test", "--", "touch", ran],
      ["machine", "add", "far", "--", "touch", ran],
      ["stop"],
      ["restart"],
    ];
    const before = [box.registry, box.lines];
    for (const args of refused) {
      const { code, stdout, stderr } = await sandboxed(args).finish();
      assert.deepEqual([code, stdout], [1, ""], `${args}`);
      assert.match(stderr, /^inbox: Cannot write to the data folder .*\n$/, `${args}`);
    }
    assert.deepEqual([box.registry, box.lines, filesIn(box.root).includes(ran)], [...before, false]);
    const status = await sandboxed(["status"]).finish();
    assert.deepEqual([status.code, /is running.*\nCannot write/.test(status.stdout)], [0, true]);

    const asked = [
      [["ask", "Which?", "A", "B"], "", "B\n"],
      [["confirm", "Sure?"], "", ""],
      [["send", "--wait"], QUEUE, undefined],
    ];
    for (const [args, input, printed] of asked) {
      const script = sandboxed(args);
      const done = script.finish(input);
      const id = await until(() => /thread=(\w+)/.exec(script.stderr)?.[1], script.stderr);
      const [{ key, choices }] = (await box.thread(id)).messages[0].questions;
      const selected = [choices[args[0] === "confirm" ? 0 : 1].label];
      await box.reply(id, "", { questions: [{ key, revision: 0, answer: { selected } }] });
      const { code, stdout, stderr } = await done;
      assert.deepEqual([code, stdout], [0, printed ?? stdout], stderr);
      await box.untilDeliveries(id, "delivered");
    }
  },
  { ignore: !CAN_MOUNT },
);

scenario("on a full disk a link is made, used and revoked", async (box) => {
  const disk = await smallDisk(box);
  await box.start();
  await disk.fill();
  const key = await box.linkKey();
  assert.ok(await box.takes(key));
  await box.linkKey("--reset");
  assert.equal(await box.takes(key), false);
}, { ignore: !CAN_MOUNT });

scenario("after an upgrade the browser and the phone stay signed in, and window.key is gone", async (box) => {
  const [current, path] = [box.command, join(box.dir, "window.key")];
  box.command = await releasedCommand(box, RELEASES.format2);
  await box.start();
  const [key, device] = [await box.linkKey(), await paired(box)];
  const { devices } = await box.api("devices");

  box.command = current;
  assert.match(await box.ok(["status"]), /earlier release.*inbox restart/);
  await box.ok(["list"]);
  assert.deepEqual([await box.takes(key), box.holding(key)], [true, []]);
  assert.deepEqual((await box.api("devices")).devices, devices);
  assert.equal((await callDevicePort(device.port, "threads", device)).status, 200);

  // A command of that release makes such a file when it finds none.
  const stray = "ab".repeat(32);
  for (const losesRegistry of [false, true]) {
    await box.ok(["stop"]);
    write(path, `${stray}\n`);
    if (losesRegistry) Deno.removeSync(join(box.dir, "inbox.json"));
    await box.start();
    assert.deepEqual([await box.takes(stray), read(path), await box.takes(key)], [false, "", true]);
  }
}, { ignore: !HAS_HISTORY });
