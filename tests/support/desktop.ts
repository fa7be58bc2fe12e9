/** A desktop that notes each notification's title and body in "notified". Run directly, this is the stand-in for its programs. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Duplex } from "node:stream";
import dbus from "dbus-native";
import { shellLine } from "../../core/text.ts";
import { write } from "./files.ts";

/** Call it before the Inbox starts. */
export function recordNotifications(box) {
  const config = join(import.meta.dirname, "..", "..", "deno.json");
  const standIn = [Deno.execPath(), "run", "-A", "--config", config, import.meta.filename];
  for (const name of ["systemd-stdio-bridge", "osascript"]) {
    const command = shellLine([...standIn, name, join(box.root, "notified")]);
    write(join(box.bin, name), `#!/bin/sh\nexec ${command}\n`, 0o755);
  }
  box.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(box.root, "bus")}`;
}

/** The title and the body that a script for `osascript` would show. */
export function shownByScript(script) {
  let shown;
  const app = { displayNotification: (body, { withTitle }) => shown = [withTitle, body] };
  new Function("Application", script)({ currentApplication: () => app });
  return shown;
}

function serveBus(note) {
  const stream = Duplex.fromWeb({ readable: Deno.stdin.readable, writable: Deno.stdout.writable });
  const bus = dbus.createConnection({ stream, server: true });
  bus.on("message", ({ member, serial, body }) => {
    if (member === "Notify") note(body.slice(3, 5));
    const result = member === "Hello" ? { signature: "s", body: [":1.1"] } : { signature: "u", body: [1] };
    bus.message({ type: dbus.messageType.methodReturn, serial, replySerial: serial, ...result });
  });
}

if (import.meta.main) {
  const [name, file] = Deno.args;
  const note = (lines) => appendFileSync(file, `${lines.join("\n")}\n`);
  if (name === "osascript") note(shownByScript(await new Response(Deno.stdin.readable).text()));
  else serveBus(note);
}
