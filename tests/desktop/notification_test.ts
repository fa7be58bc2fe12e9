/** A desktop notification, through the real notify-send to a real daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { startDesktop } from "./session.ts";

scenario("dunst shows an agent's subject as it was written", async (box) => {
  Deno.removeSync(join(box.bin, "notify-send"));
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

  await (await box.agent()).send("x", { subject: "--urgency <b>R&D</b> in C:\\new" });
  await until(() => dunst.stdout.includes("formatted:"), "the daemon to get a notification");
  assert.match(dunst.stdout, /appname: 'Inbox'/);
  assert.equal(
    /formatted: '(.*)'/.exec(dunst.stdout)[1],
    "test-agent in shop|--urgency &lt;b&gt;R&amp;D&lt;/b&gt; in C:\\new",
  );
});
