/** A desktop session of the sandbox's own: a screen and a message bus. */
import { until } from "../support/waiting.ts";

/** Starts them, and gives their addresses to every program that the sandbox starts later. */
export async function startDesktop(box) {
  const printedBy = (child) => until(() => child.stdout.endsWith("\n") && child.stdout.trim());
  const screen = box.exec(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]);
  box.defer(() => (screen.kill("SIGTERM"), screen.done));
  box.env.DISPLAY = `:${await printedBy(screen)}`;
  const bus = box.exec([
    "dbus-daemon",
    "--session",
    "--nofork",
    "--print-address",
    `--address=unix:dir=${box.root}`,
  ]);
  box.env.DBUS_SESSION_BUS_ADDRESS = await printedBy(bus);
}
