/** A notification over the desktop's D-Bus. Its Unix socket is outside Inbox's permissions, so systemd's bridge carries the bytes. */
import { Duplex } from "node:stream";
import dbus from "dbus-native";

/** In milliseconds. The bus may have to start the desktop's daemon first. */
const TIMEOUT = 10_000;

const SERVICE = "org.freedesktop.Notifications";

/** The desktop reads markup in a body. */
function withoutMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Resolves once the desktop has taken it. The bridge then stays to hear of a click, until it closes or the signal aborts. */
export async function notifyOverBus(
  address: string,
  { title, body, onClick }: { title: string; body: string; onClick(): void },
  signal: AbortSignal,
): Promise<void> {
  const bridge = new Deno.Command("systemd-stdio-bridge", {
    // Its --user will not do: in systemd 252 that still leads to the system's bus.
    args: [`--bus-path=${address}`],
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const stream = Duplex.fromWeb({ readable: bridge.stdout, writable: bridge.stdin } as never);
  const bus = dbus.createClient({ stream, authMethods: ["EXTERNAL"] });
  const broken = new Promise((_, reject) => {
    bus.connection.on("error", reject);
    void bridge.status.then(({ code }) =>
      reject(new Error(`The bridge to the bus ended with code ${code}.`))
    );
  });
  const [replaces, icon, actions, hints, desktopsOwnTimeout] = [0, "", ["default", "Open"], [], -1];
  const listening = bus.invoke({
    destination: "org.freedesktop.DBus",
    path: "/org/freedesktop/DBus",
    interface: "org.freedesktop.DBus",
    member: "AddMatch",
    signature: "s",
    body: [`type='signal',sender='${SERVICE}',interface='${SERVICE}'`],
  }, { timeout: TIMEOUT });
  const taken = bus.invoke({
    destination: SERVICE,
    path: "/org/freedesktop/Notifications",
    interface: SERVICE,
    member: "Notify",
    signature: "susssasa{sv}i",
    body: ["Inbox", replaces, icon, title, withoutMarkup(body), actions, hints, desktopsOwnTimeout],
  }, { timeout: TIMEOUT });
  // The bridge ends when its stdin does.
  const end = (): void => void stream.destroy();
  try {
    const [, id] = await Promise.race([Promise.all([listening, taken]), broken]) as unknown[];
    signal.addEventListener("abort", end);
    bus.connection.on("message", ({ member, body }: { member?: string; body?: unknown[] }) => {
      if (body?.[0] !== id || (member !== "ActionInvoked" && member !== "NotificationClosed")) return;
      if (member === "ActionInvoked") onClick();
      end();
    });
  } catch (error) {
    end();
    throw error;
  }
}
