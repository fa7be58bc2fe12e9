/** Opens the window in the person's browser, signed in. */
import { delimiter } from "node:path";
import { messageOf } from "../core/errors.ts";
import { ifExists } from "../system/files.ts";
import { asPerson } from "./person.ts";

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

/** It signs in with a single-use code, and never waits for the opener. Resolves with why no opener could be run, if so. */
export async function openWindow(dir: string, url: string, thread?: string | null): Promise<string | void> {
  const commands = openers();
  if (!commands.length) return;
  const { code } = await asPerson(dir)("POST /sign-in-codes");
  const link = `${url}/#${new URLSearchParams({ code, ...thread && { thread } })}`;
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
  return failures.join(". ");
}
