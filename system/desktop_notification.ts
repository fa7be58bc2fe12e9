/** A notification on the desktop. Other users can list a command line, so its text never goes on one. */
import { powerShell } from "./powershell.ts";
import { moduleUrl } from "./program.ts";
import type { notifyOverBus } from "./session_bus.ts";

/** Windows shows a toast only for a program that it knows, so this one goes in PowerShell's name. */
const TOAST = [
  "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$toast = $manager::GetTemplateContent('ToastText02')",
  "$lines = $toast.GetElementsByTagName('text')",
  "$lines.Item(0).InnerText = $env:INBOX_TITLE",
  "$lines.Item(1).InnerText = $env:INBOX_BODY",
  String
    .raw`$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show($toast)`,
].join("; ");

const QUIET = { stdin: "null", stdout: "null", stderr: "null" } as const;

/** A string as a literal of JavaScript, in ASCII alone, so that it reads the same in any encoding. */
function literal(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[^ -~]/g, escape);
}

/** What `osascript` reads on its stdin. */
export function macScript(title: string, body: string): string {
  return [
    "const app = Application.currentApplication();",
    "app.includeStandardAdditions = true;",
    `app.displayNotification(${literal(body)}, { withTitle: ${literal(title)} });`,
  ].join("\n");
}

async function notifyMac(title: string, body: string): Promise<void> {
  const child = new Deno.Command("osascript", { args: ["-l", "JavaScript"], ...QUIET, stdin: "piped" })
    .spawn();
  await Promise.all([new Blob([macScript(title, body)]).stream().pipeTo(child.stdin), child.status]);
}

/** Resolves with whether the desktop took it. */
async function tryBus(title: string, body: string): Promise<boolean> {
  const address = Deno.env.get("DBUS_SESSION_BUS_ADDRESS");
  if (!address) return false;
  try {
    const bus: { notifyOverBus: typeof notifyOverBus } = await import(moduleUrl("system/session_bus.ts"));
    await bus.notifyOverBus(address, title, body);
    return true;
  } catch {
    return false;
  }
}

async function notifyLinux(title: string, body: string): Promise<void> {
  if (await tryBus(title, body)) return;
  // notify-send needs no systemd, but takes text only on its command line. So it just points to the Inbox.
  const args = ["--app-name=Inbox", "--", "Inbox", "An agent has something for you."];
  await new Deno.Command("notify-send", { args, ...QUIET }).output();
}

export async function notifyDesktop(title: string, body: string): Promise<void> {
  try {
    if (Deno.build.os === "darwin") await notifyMac(title, body);
    else if (Deno.build.os !== "windows") await notifyLinux(title, body);
    else await powerShell(TOAST, { INBOX_TITLE: title, INBOX_BODY: body }, QUIET).output();
  } catch {
    // A machine with no desktop has no notifier.
  }
}
