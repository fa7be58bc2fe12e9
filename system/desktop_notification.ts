const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

/** The text goes in as arguments after `--`, so it is never script or an option. */
function notifier(title: string, body: string): string[] {
  if (Deno.build.os === "darwin") {
    return ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body];
  }
  if (Deno.build.os === "windows") return [];
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const plain = body.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(
    ">",
    "&gt;",
  );
  return ["notify-send", "--app-name=Inbox", "--", title, plain];
}

export async function notifyDesktop(title: string, body: string): Promise<void> {
  const [program, ...args] = notifier(title, body);
  try {
    if (program) {
      await new Deno.Command(program, { args, stdin: "null", stdout: "null", stderr: "null" }).output();
    }
  } catch {
    // A machine with no desktop has no notifier.
  }
}
