import { ensureRunning } from "../../client/lifecycle.ts";
import { messageOf } from "../../core/errors.ts";
import type { Hello } from "../../core/machines/frames.ts";
import { MACHINE_NAME } from "../../core/machines/names.ts";
import { NearEnd } from "../../core/machines/near_end.ts";
import type { MachineState } from "../../core/machines/wire.ts";
import { readCommands } from "../../store/commands.ts";
import { dataDir } from "../../system/folders.ts";
import { openPipe } from "../../system/persons_command.ts";
import { sshCommand } from "../../system/ssh.ts";
import { changeCommands, commandFrom, readUntil } from "../change_commands.ts";
import { type Args, print, printJson, say, UsageError } from "../command.ts";
import { machineLine, readMachines, settledMachines } from "../print/machine_text.ts";

/** What to do about each failure that its own words do not explain. */
const ADVICE: [RegExp, string][] = [
  [/Host key verification failed/, "Connect once by hand, to check and accept its host key."],
  [
    /Permission denied \(/,
    "Inbox cannot type a password or a passphrase. Use a key, in ssh-agent if it has one.",
  ],
  [
    /(inbox|node)['"’]?: ((command |executable file )?not found|No such file)|not found: inbox|Unknown command: inbox/,
    'A command that is not a login gets a short PATH. Give the whole path, which "command -v inbox" prints in a login there: ' +
    'over ssh, as in "inbox machine add HOST --program /path/to/inbox".',
  ],
  [/There is no command "pipe"/, "Its Inbox is an older version. Update it."],
  [
    /not a TTY|Another Inbox runs this|is no Inbox/,
    "The command must give a pipe, not a terminal: for ssh and docker, leave -t out.",
  ],
];

async function checkWay(name: string, command: string[], ownSession: string): Promise<Hello> {
  let end: NearEnd | undefined;
  try {
    end = new NearEnd(openPipe(command));
    return await end.greet(ownSession, { start: true });
  } catch (error) {
    const advice = ADVICE.find(([failure]) => failure.test(messageOf(error)))?.[1];
    throw new Error([`Cannot join ${name}: ${messageOf(error)}`, advice].filter(Boolean).join("\n"));
  } finally {
    end?.close("The way has been checked.");
  }
}

/** With neither words nor a program, a machine that is already joined keeps its command. */
function commandFor(dir: string, name: string, words: string[], program?: string): string[] {
  if (words.length) return commandFrom(words);
  const known = readCommands(dir).machines.find((each) => each.name === name);
  return known && !program ? known.command : sshCommand(name, program);
}

async function add(dir: string, name: string, command: string[]): Promise<void> {
  const { machines } = await settledMachines(dir);
  const { serverSession } = await checkWay(name, command, (await ensureRunning(dir)).registry.serverSession);
  const twin = machines.find((each) => each.serverSession === serverSession);
  if (twin && twin.name !== name) throw new Error(`That Inbox is already joined, as ${twin.name}.`);
  const added = new Date().toISOString();
  await changeCommands(dir, (before) => ({
    ...before,
    machines: [...before.machines.filter((each) => each.name !== name), { name, command, added }],
  }));
  const read = async (): Promise<MachineState | undefined> =>
    (await readMachines(dir)).machines.find((each) => each.name === name && each.since >= added);
  const machine = await readUntil(30, read, (each) => each && each.state !== "connecting");
  if (machine?.state === "connected") return say(`Joined ${name}.`);
  throw new Error(
    `${name} is added, but the running Inbox cannot use it. ${machine?.error ?? ""}\n` +
      'If it was started without this terminal\'s PATH or ssh-agent, run "inbox restart" here.',
  );
}

async function remove(dir: string, name: string): Promise<void> {
  if (!readCommands(dir).machines.some((each) => each.name === name)) {
    throw new Error(`No machine is called "${name}". "inbox machine list" has their names.`);
  }
  await changeCommands(
    dir,
    (before) => ({ ...before, machines: before.machines.filter((each) => each.name !== name) }),
  );
  await readUntil(5, () => readMachines(dir), ({ machines }) => machines.every((each) => each.name !== name));
  say(`Left ${name}. Its data stays there.`);
}

async function list(dir: string, asJson: boolean): Promise<void> {
  const found = await settledMachines(dir);
  if (asJson) printJson(found);
  else if (found.machines.length) print(found.machines.map(machineLine).join("\n"));
  else if (!found.machines_problem) say('No machine is joined. "inbox machine add NAME" joins one.');
  if (found.machines_problem) throw new Error(found.machines_problem);
}

export async function run(args: Args): Promise<void> {
  const [action = "list", name, ...command] = args.positionals;
  if (!["add", "list", "remove"].includes(action)) {
    throw new UsageError(`"${action}" is not add, list or remove.`);
  }
  const extra = action === "list" ? name : action === "remove" ? command[0] : undefined;
  if (extra !== undefined) throw new UsageError(`Unexpected argument "${extra}".`);
  const program = args.text("program");
  if (program !== undefined && (action !== "add" || command.length || !program)) {
    throw new UsageError(
      '--program takes a path, as in "inbox machine add HOST --program PATH", and no COMMAND.',
    );
  }
  const dir = dataDir();
  if (action === "list") await list(dir, args.flag("json"));
  else if (!name || !MACHINE_NAME.test(name)) {
    throw new UsageError(
      "Give a NAME of up to 64 letters, digits and . _ @ -, which starts with a letter or a digit.",
    );
  } else {await (action === "add"
      ? add(dir, name, commandFor(dir, name, command, program))
      : remove(dir, name));}
}
