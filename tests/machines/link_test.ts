/** Joining, leaving, and a link that drops. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { NearEnd } from "../../core/machines/near_end.ts";
import { recordNotifications } from "../support/desktop.ts";
import { filesIn, read, write } from "../support/files.ts";
import {
  inEnvOf,
  joined,
  machineIs,
  otherMachine,
  pipeInto,
  pipePid,
  scenario,
  unplug,
} from "../support/machines.ts";
import { followEvents } from "../support/net.ts";
import { end } from "../support/processes.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { until } from "../support/waiting.ts";

const commandFiles = (box) => filesIn(box.home).filter((path) => path.includes("commands-"));

async function refusal(box, ...args) {
  const { code, stderr } = await box.run(["machine", "add", ...args]);
  assert.notEqual(code, 0);
  return stderr;
}

scenario("a machine joins through a login script's chatter, and leaves with its data", async (box) => {
  const far = otherMachine(box);
  const chatter = `printf 'Welcome!\\n{"id":1}\\nno newline'; (while echo tick; do sleep 0.05; done) &`;
  await box.ok(["machine", "add", "devbox", "--", ...pipeInto(far, chatter)]);
  const { thread_id } = await (await far.agent()).send(QUEUE);
  await until(async () => (await box.rows("machines=true"))[0]?.machine === "devbox");
  assert.deepEqual(await box.rows(), [], "the released list stays this machine's");
  assert.partialDeepStrictEqual(JSON.parse(await box.ok(["machine", "list", "--json"])).machines, [
    { name: "devbox", state: "connected", error: null },
  ]);
  assert.match(await refusal(box, "again", "--", ...pipeInto(far)), /already joined, as devbox/);
  assert.deepEqual(box.holding("Which queue"), [], "nothing is replicated");
  assert.deepEqual(box.holding(far.root), [], "the command lies outside the data folder");

  await box.ok(["machine", "remove", "devbox"]);
  assert.deepEqual(await box.rows("machines=true"), []);
  assert.equal((await box.api("machines/devbox/threads")).code, "machine_not_found");
  assert.equal((await far.thread(thread_id)).thread_id, thread_id);
  assert.equal(commandFiles(box).length, 1);
  await box.ok(["uninstall", "--purge", "--yes"]);
  assert.deepEqual(commandFiles(box), []);
});

scenario("what cannot be joined is refused with its cause, and not kept", async (box) => {
  for (const name of ["-oProxyCommand=x", "a b", "a/b", "a:b", ".."]) {
    assert.match(await refusal(box, "--", name, "true"), /Give a NAME/);
  }
  assert.match(await refusal(box, "me", "--", ...pipeInto(box)), /leads back to this Inbox/);
  assert.match(await refusal(box, "x", "--", "no-such-program"), /no-such-program/);
  assert.match(await refusal(box, "x", "--", "true"), /ended with code 0/);
  assert.match(await refusal(box, "x", "--", "cat"), /is no Inbox/);
  assert.match(await refusal(box, "x", "--", "yes"), /text without end/);
  assert.match(await refusal(box, "x", "--", "sh", "-c", "printf '\\033[2JBoo' >&2"), /\ufffd\[2JBoo/);
  assert.deepEqual(commandFiles(box), []);

  const { stderr } = await box.run(["notify", "--", "true"], { env: { INBOX_DATA_DIR: box.home } });
  await box.ok(["stop"], { env: { INBOX_DATA_DIR: box.home } });
  assert.match(stderr, /outside the data folder/);
});

scenario(
  "a pipe has no key, no sign-in, no pairing, no agents' routes and no further machines",
  async (box) => {
    const third = await joined(box, "third");
    await (await third.agent()).send("From the third");
    await until(async () => (await box.rows("machines=true")).length);
    const [program, ...args] = [...inEnvOf(box), ...box.command, "pipe"];
    const child = new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
    const near = new NearEnd({
      readable: child.stdout,
      writable: child.stdin,
      ended: child.status,
      close: () => end(child.pid),
    });
    box.defer(() => near.close(""));
    let heard = JSON.stringify(await near.greet("", { start: false }));
    async function call(path, body?) {
      const [{ status, bytes }] = await Array.fromAsync(
        near.call(path, { body: body && Buffer.from(JSON.stringify(body)) }),
      );
      heard += Buffer.from(bytes);
      return status;
    }
    const { code } = await box.api("sign-in-codes", {});
    for (
      const path of ["sign-in", "sign-in-codes", "devices/pair", "devices/revoke", "machines/third/restart"]
    ) {
      assert.equal(await call(path, { code, url: "https://phone.test" }), 404, path);
    }
    for (const path of ["machines", "machines/third/threads", "devices", "notify"]) {
      assert.equal(
        await call(path),
        404,
        path,
      );
    }
    for (const path of ["control/stop", "bridge/blobs", "../../mcp"]) {
      assert.equal(
        await call(path, {}),
        401,
        path,
      );
    }
    for (const path of ["threads", "projects", "sessions", "decisions"]) {
      assert.equal(
        await call(`${path}?machines=true`),
        200,
      );
    }
    for (const secret of [box.key, box.registry.token, "third", third.root]) {
      assert.ok(
        !heard.includes(secret),
        secret,
      );
    }
  },
);

scenario(
  "a machine that is away says why, keeps its rows, and comes back with what it missed",
  async (box) => {
    const far = await joined(box);
    const agent = await far.agent();
    await agent.send(ask("Before?"));
    await until(async () => (await box.rows("machines=true")).length);
    const stream = await followEvents(box);
    const plugIn = await unplug(box, far);
    assert.partialDeepStrictEqual(await box.api("machines/devbox/threads"), {
      status: 503,
      code: "machine_unreachable",
    });
    const { stdout, stderr } = await box.run(["list"]);
    assert.match(stdout, /devbox:\w+ +\[away\] Before\?/);
    assert.match(stderr, /devbox is away\. No route to host.* Since /);
    assert.match(await box.ok(["status"]), /devbox is away/);
    const { thread_id } = await agent.send(ask("Meanwhile?"));
    await plugIn();
    assert.deepEqual((await box.rows("machines=true")).map((row) => [row.subject, row.away]), [
      ["Meanwhile?", undefined],
      ["Before?", undefined],
    ]);
    await until(() =>
      stream.events.some(({ event, data }) => event === "far_record" && data.includes(thread_id))
    );
  },
);

scenario("a silent machine holds up no other, and is noticed", async (box) => {
  const far = await joined(box);
  await (await box.agent()).send("Needle");
  const pid = pipePid(far);
  end(pid, "SIGSTOP");
  box.defer(() => end(pid));
  write(join(far.root, "unplugged"), "");
  const found = await box.api("threads?machines=true&q=needle");
  assert.partialDeepStrictEqual(found, { late: ["devbox"], machines: [{ state: "connected" }] });
  assert.equal(found.sections.flatMap(({ threads }) => threads).length, 1);
  await until(async () => (await box.api("machines")).machines[0].state === "failed", "the silence", 60_000);
  await until(() => !isAlive(pid), "its command to be ended");
});

scenario("a retry starts an Inbox that crashed, and never one that was stopped or purged", async (box) => {
  const far = await joined(box);
  const { pid } = far.registry;
  await far.killServer();
  await until(() => far.registry.pid !== pid);
  await machineIs(box, "connected");
  const staysStopped = () =>
    until(async () => /is stopped/.test((await machineIs(box, "failed")).error), "a retry");
  await far.ok(["stop"]);
  await staysStopped();
  assert.equal((await far.run(["status"])).code, 1);
  await box.ok(["machine", "add", "devbox"]);
  await far.ok(["uninstall", "--purge", "--yes"]);
  await staysStopped();
  assert.ok(!existsSync(far.dir));
});

scenario("questions asked while the near Inbox was stopped are there when it starts", async (box) => {
  const far = await joined(box);
  await box.ok(["stop"]);
  await until(() => !isAlive(pipePid(far)), "the pipe to end");
  const { thread_id } = await (await far.agent()).send(QUEUE);
  await until(() => far.recorded("notified").length, "its own notification, now that it is not joined");
  await box.start();
  await machineIs(box, "connected");
  const { sections } = JSON.parse(await box.ok(["list", "--json"]));
  assert.partialDeepStrictEqual(sections[0].threads, [{ thread_id, machine: "devbox" }]);
});

scenario("the near Inbox notifies for a joined one, which does not", async (box) => {
  recordNotifications(box);
  const far = await joined(box);
  await (await far.agent()).send(QUEUE);
  await until(() => box.recorded("notified").includes("Which queue?"));
  assert.ok(box.recorded("notified").some((line) => line.endsWith("in devbox:shop")));
  assert.deepEqual(far.recorded("notified"), []);
});

scenario("the file of commands may be saved with a BOM and CRLF, and a garbled one is named", async (box) => {
  await joined(box);
  const [path] = commandFiles(box);
  write(path, `\ufeff${read(path).replaceAll("\n", "\r\n")}`);
  await box.ok(["restart"]);
  await machineIs(box, "connected");
  write(path, `// mine\n${read(path)}`);
  await until(async () => (await box.api("machines")).machines_problem?.includes(path));
  assert.match((await box.run(["list"])).stderr, /Cannot read/);
  await machineIs(box, "connected");
});

scenario("more than a page of far questions is one notification with a true count", async (box) => {
  recordNotifications(box);
  const far = otherMachine(box);
  write(join(far.bin, "notify-send"), "#!/bin/sh\nexit 1\n", 0o755);
  write(join(far.bin, "osascript"), "#!/bin/sh\nexit 1\n", 0o755);
  const agent = await (await far.start()).direct();
  for (let i = 0; i < 52; i++) await agent.send(ask(`Old ${i}?`));
  await agent.send(ask("New?"));
  await box.ok(["machine", "add", "devbox", "--", ...pipeInto(far)]);
  await until(() => box.recorded("notified").length);
  assert.deepEqual(box.recorded("notified"), ["agent in devbox:shop", "New? (and 52 more)"]);
});

scenario("what a pipe's command has started ends with it", async (box) => {
  const far = otherMachine(box);
  await box.ok(["machine", "add", "devbox", "--", ...pipeInto(far, `sleep 600 & echo $! > "$0/left"`)]);
  const [left] = far.recorded("left").map(Number);
  assert.ok(isAlive(left));
  end(pipePid(far));
  await until(() => !isAlive(left));
});

scenario("a ~/.config that cannot be entered keeps no Inbox from starting", async (box) => {
  Deno.symlinkSync(".config", join(box.home, ".config"));
  await box.start();
  assert.deepEqual(await box.api("machines"), { status: 200, machines: [], machines_problem: null });
});
