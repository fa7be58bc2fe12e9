/** The ssh command that leads to another machine's Inbox. */
import { basename } from "node:path";
import { shellLine } from "../core/text.ts";

/** Like scp, Inbox uses the person's ssh config to reach the machine, but turns off whatever is meant for a login. */
const SAFEGUARDS = {
  BatchMode: "yes",
  ConnectTimeout: "15",
  RequestTTY: "no",
  RemoteCommand: "none",
  PermitLocalCommand: "no",
  ControlMaster: "no",
  ClearAllForwardings: "yes",
  ForwardAgent: "no",
  ForwardX11: "no",
};

/** An ssh command gets each safeguard that it does not set itself. Any other command stays as it is. */
export function withSshSafeguards(command: string[]): string[] {
  const [program = "", ...args] = command;
  if (!/^ssh(\.exe)?$/i.test(basename(program))) return command;
  const isSet = (name: string): boolean =>
    args.some((word) => new RegExp(`^(-\\w*o)?${name}[= ]`, "i").test(word));
  const missing = Object.entries(SAFEGUARDS).filter(([name]) => !isSet(name));
  return [program, ...missing.map(([name, value]) => `-o${name}=${value}`), ...args];
}

/** nvm keeps `inbox` and the `node` that it needs in one folder, which only a login has on its PATH. */
const RUN_WITH_ITS_FOLDER = 'PATH="${0%/*}:$PATH" exec "$0" pipe';

/** A path for the far shell, which expands only a leading `~/` or `~user/`. A relative one starts in the home folder. */
function farPath(path: string): string {
  const home = /^~[\w.-]*\//.exec(path)?.[0];
  if (home) return home + shellLine([path.slice(home.length)]);
  return (path.startsWith("/") ? "" : "~/") + shellLine([path]);
}

/** `program` is the far `inbox`: a path, or a name on its PATH. */
export function sshCommand(host: string, program = "inbox"): string[] {
  // The far login shell may be fish or csh, so sh sets the variable.
  const farWords = program.includes("/")
    ? [shellLine(["sh", "-c", RUN_WITH_ITS_FOLDER]), farPath(program)]
    : [shellLine([program]), "pipe"];
  return withSshSafeguards(["ssh", "--", host, ...farWords]);
}
