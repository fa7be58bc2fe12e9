/** A notification on the desktop. Other users can list a command line, so its text never goes on one. */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { powerShell } from "./powershell.ts";
import { moduleUrl } from "./program.ts";
import type { notifyOverBus } from "./session_bus.ts";

export interface DesktopNotification {
  title: string;
  body: string;
  /** Windows opens the link itself at a click. Linux reports the click, and macOS does neither. */
  link: string;
  onClick(): void;
}

/** In milliseconds. notify-send says nothing while it waits for a click, so one that runs for `shown` has shown its text. */
const TIMES = { shown: 2_000, program: 20_000 };

/** Each notification that can be clicked keeps a small process, so only the latest few can. */
const MOST_CLICKABLE = 3;
const clickable: AbortController[] = [];

/** Windows shows a toast only for a program that it knows, so this one goes in PowerShell's name. */
const TOAST = [
  "$ErrorActionPreference = 'Stop'",
  "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$toast = $manager::GetTemplateContent('ToastText02')",
  "$toast.DocumentElement.SetAttribute('activationType', 'protocol')",
  "$toast.DocumentElement.SetAttribute('launch', $env:INBOX_LINK)",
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

/** Throws unless the program ends well and in time. */
async function succeeds(program: string, child: Deno.ChildProcess): Promise<void> {
  const status = await Promise.race([child.status, sleep(TIMES.program, null, { ref: false })]);
  if (!status) child.kill();
  if (!status?.success) throw new Error(`${program} ${status ? `ended with code ${status.code}` : "hung"}.`);
}

async function notifyMac({ title, body }: DesktopNotification): Promise<void> {
  const child = new Deno.Command("osascript", { args: ["-l", "JavaScript"], ...QUIET, stdin: "piped" })
    .spawn();
  const script = new Blob([macScript(title, body)]);
  await Promise.all([script.stream().pipeTo(child.stdin), succeeds("osascript", child)]);
}

function notifyWindows({ title, body, link }: DesktopNotification): Promise<void> {
  const values = { INBOX_TITLE: title, INBOX_BODY: body, INBOX_LINK: link };
  return succeeds("PowerShell", powerShell(TOAST, values, QUIET).spawn());
}

/** Resolves with whether the desktop took it. */
async function tryBus(notification: DesktopNotification, signal: AbortSignal): Promise<boolean> {
  const address = Deno.env.get("DBUS_SESSION_BUS_ADDRESS");
  if (!address) return false;
  try {
    const bus: { notifyOverBus: typeof notifyOverBus } = await import(moduleUrl("system/session_bus.ts"));
    await bus.notifyOverBus(address, notification, signal);
    return true;
  } catch {
    return false;
  }
}

/** notify-send needs no systemd, but takes text only on its command line. So it just points to the Inbox. */
async function notifySend({ onClick }: DesktopNotification, signal: AbortSignal): Promise<void> {
  const args = ["--app-name=Inbox", "--", "Inbox", "An agent has something for you."];
  const child = new Deno.Command("notify-send", {
    args: ["--action=default=Open", ...args],
    ...QUIET,
    stdout: "piped",
    signal,
  }).spawn();
  const ended = child.output().then(({ success, stdout }) => {
    if (new TextDecoder().decode(stdout).trim() === "default") onClick();
    return success;
  });
  if (await Promise.race([ended, sleep(TIMES.shown, true)])) return;
  // Before version 0.7.10 it has no --action.
  await succeeds("notify-send", new Deno.Command("notify-send", { args, ...QUIET }).spawn());
}

async function notifyLinux(notification: DesktopNotification): Promise<void> {
  const listening = new AbortController();
  addEventListener("unload", () => listening.abort(), listening);
  if (clickable.push(listening) > MOST_CLICKABLE) clickable.shift()?.abort();
  if (!await tryBus(notification, listening.signal)) await notifySend(notification, listening.signal);
}

/** Resolves with why the desktop did not take it, or with null. */
export async function notifyDesktop(notification: DesktopNotification): Promise<string | null> {
  const { os } = Deno.build;
  try {
    await (os === "darwin" ? notifyMac : os === "windows" ? notifyWindows : notifyLinux)(notification);
    return null;
  } catch (error) {
    return error instanceof Deno.errors.NotFound ? "It has no program for notifications." : messageOf(error);
  }
}
