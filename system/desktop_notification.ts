import { powerShell } from "./powershell.ts";

const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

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

/** The text goes in as arguments after `--`, or in the environment, so it is never script or an option. */
function notifier(title: string, body: string): Deno.Command {
  if (Deno.build.os === "darwin") {
    const args = [...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body];
    return new Deno.Command("osascript", { args, ...QUIET });
  }
  if (Deno.build.os === "windows") return powerShell(TOAST, { INBOX_TITLE: title, INBOX_BODY: body }, QUIET);
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const plain = body.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(
    ">",
    "&gt;",
  );
  return new Deno.Command("notify-send", { args: ["--app-name=Inbox", "--", title, plain], ...QUIET });
}

export async function notifyDesktop(title: string, body: string): Promise<void> {
  try {
    await notifier(title, body).output();
  } catch {
    // A machine with no desktop has no notifier.
  }
}
