/** A desktop notification, through the real programs to a real daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { onPath } from "../../system/on_path.ts";
import { write } from "../support/files.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { startDesktop } from "./session.ts";

/** Runs the real program, and notes its arguments in "arguments". */
function watchProgram(box, name) {
  const note = `printf '%s\\n' "$@" >> '${join(box.root, "arguments")}'`;
  write(join(box.bin, name), `#!/bin/sh\n${note}\nexec ${onPath(name)} "$@"\n`, 0o755);
}

/** What dunst shows for a message with this subject, which no command line may hold. A click then opens its thread. */
async function shownFor(box, subject) {
  await startDesktop(box);
  const config = write(join(box.root, "dunstrc"), '[global]\nmarkup = full\nformat = "%s|%b"\n');
  const dunst = box.exec(["stdbuf", "-oL", "dunst", "-config", config, "-print"]);
  const owner = [
    "--dest=org.freedesktop.DBus",
    "/",
    "org.freedesktop.DBus.NameHasOwner",
    "string:org.freedesktop.Notifications",
  ];
  await until(async () =>
    (await box.exec(["dbus-send", "--print-reply", ...owner]).finish()).stdout.includes("true")
  );

  const { thread_id } = await (await box.agent()).send("x", { subject: `${subject} hunter2` });
  await until(() => dunst.stdout.includes("formatted:"), "the daemon to get a notification");
  assert.match(dunst.stdout, /appname: 'Inbox'/);
  assert.ok(box.recorded("arguments").length);
  assert.doesNotMatch(box.recorded("arguments").join(), /hunter2|shop/);
  await box.exec(["dunstctl", "action"]).finish();
  const link = await until(() => box.recorded("opened")[0], "the click to open the window");
  assert.match(link, new RegExp(`^${box.registry.url}/#code=\\w+&thread=${thread_id}$`));
  await box.exec(["dunstctl", "close-all"]).finish();
  const children = async () =>
    (await box.exec(["ps", "-o", "pid=", "--ppid", `${box.registry.pid}`]).finish()).stdout;
  await until(async () => !await children(), "the notifier to end");
  assert.equal((await box.api("health")).status, 200);
  return [...dunst.stdout.matchAll(/formatted: '(.*)'/g)].map((match) => match[1]);
}

scenario("dunst shows an agent's subject as it was written, and no command line does", async (box) => {
  for (const name of ["notify-send", "systemd-stdio-bridge"]) watchProgram(box, name);
  assert.deepEqual(await shownFor(box, "--urgency <b>R&D</b> in C:\\new für"), [
    "test-agent in shop|--urgency &lt;b&gt;R&amp;D&lt;/b&gt; in C:\\new für hunter2",
  ]);
});

scenario("where systemd's bridge does not work, the notification only points to the Inbox", async (box) => {
  watchProgram(box, "notify-send");
  write(join(box.bin, "systemd-stdio-bridge"), "#!/bin/sh\nexit 1\n", 0o755);
  assert.deepEqual(await shownFor(box, "Use"), ["Inbox|An agent has something for you."]);
});
