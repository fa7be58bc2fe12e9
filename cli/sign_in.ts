/** Gets the person into the window. */
import { delimiter } from "node:path";
import { asPerson, newLinkKey } from "../client/person.ts";
import { messageOf } from "../core/errors.ts";
import { ifExists } from "../system/files.ts";
import type { Registry } from "../store/registry.ts";
import { print, say } from "./command.ts";

/** Prints a link with a new key, and under SSH the forward that makes it work. */
export function printLink(dir: string, { url, port }: Registry, heading?: string): void {
  const key = newLinkKey(dir);
  if (heading) say(heading);
  print(`${url}/#key=${key}`);
  const [, , address, sshPort = "22"] = Deno.env.get("SSH_CONNECTION")?.split(" ") ?? [];
  if (!address) return;
  const user = Deno.env.get("USER") ?? Deno.env.get("LOGNAME");
  const target = `${sshPort === "22" ? "" : `-p ${sshPort} `}${user ? `${user}@` : ""}${address}`;
  say(`To open it from your own machine, first run there:\n  ssh -N -L ${port}:127.0.0.1:${port} ${target}`);
}

/** The commands that may open the window, of which the first that is installed does. */
function openers(): string[][] {
  const chosen = Deno.env.get("INBOX_BROWSER") || Deno.env.get("BROWSER");
  if (chosen?.toLowerCase() === "none") return [];
  if (chosen) {
    // A path may hold spaces; anything else is a command with its arguments.
    const isPath = (text: string): unknown => ifExists(() => Deno.statSync(text));
    return (isPath(chosen) ? [chosen] : chosen.split(delimiter)).filter((each) => each.trim())
      .map((each) => isPath(each) ? [each] : each.split(" ").filter(Boolean));
  }
  if (Deno.env.get("SSH_CONNECTION")) return [];
  if (Deno.build.os === "windows") return [["rundll32", "url.dll,FileProtocolHandler"]];
  return Deno.build.os === "darwin" ? [["open"]] : [["xdg-open"], ["wslview"]];
}

/** Opens the window with a single-use code. The opener is never waited for. */
export async function openWindow(dir: string, { url }: Registry): Promise<void> {
  const commands = openers();
  if (!commands.length) return;
  const { code } = await asPerson(dir)("POST /sign-in-codes");
  const link = `${url}/#code=${code}`;
  const failures: string[] = [];
  for (const [program = "", ...given] of commands) {
    // By the convention of BROWSER, %s stands for the address.
    const args = given.some((word) => word.includes("%s"))
      ? given.map((word) => word.replace("%s", link))
      : [...given, link];
    try {
      return new Deno.Command(program, {
        args,
        stdin: "null",
        stdout: "null",
        stderr: "null",
        detached: true,
      }).spawn().unref();
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  say(`Open the link yourself, or set INBOX_BROWSER. ${failures.join(". ")}`);
}
