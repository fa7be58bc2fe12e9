/** Gets the person into the window. */
import { newLinkKey } from "../client/person.ts";
import { openWindow } from "../client/open_window.ts";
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

export async function openOrSayWhy(dir: string, { url }: Registry): Promise<void> {
  const failure = await openWindow(dir, url);
  if (failure) say(`Open the link yourself, or set INBOX_BROWSER. ${failure}`);
}
