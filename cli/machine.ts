import { ensureRunning, ensureTakesConnections } from "../client/lifecycle.ts";
import { messageOf } from "../core/errors.ts";
import type { Hello } from "../core/machines/frames.ts";
import { MACHINE_NAME } from "../core/machines/names.ts";
import { NearEnd } from "../core/machines/near_end.ts";
import type { MachineState } from "../core/machines/wire.ts";
import { readCommands } from "../store/commands.ts";
import { dataDir } from "../system/folders.ts";
import { openPipe } from "../system/persons_command.ts";
import { changeCommands, commandFrom, readUntil } from "./change_commands.ts";
import { type Args, type Ending, EXIT, print, printJson, say, UsageError } from "./command.ts";
import { machineLine, readMachines, settledMachines } from "./machine_text.ts";

/** Like scp, this takes from the person's ssh config the way there, and nothing that is meant for a login. */
const SSH_OPTIONS = [
  "BatchMode=yes",
  "ConnectTimeout=15",
  "RequestTTY=no",
  "RemoteCommand=none",
  "ControlMaster=no",
  "ClearAllForwardings=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
];

/** What to do about each failure that its own words do not explain. */
const ADVICE: [RegExp, string][] = [
  [/Host key verification failed/, "Connect once by hand, to check and accept its host key."],
  [
    /Permission denied \(/,
    "Inbox cannot type a password or a passphrase. Use a key, in ssh-agent if it has one.",
  ],
  [
    /inbox"?: (command |executable file )?not found|not found: inbox|Unknown command: inbox/,
    'A command that is not a login gets a short PATH. Give the whole path, as in "-- ssh HOST /path/to/inbox pipe".',
  ],
  [/There is no command "pipe"/, "Its Inbox is an older version. Update it."],
  [
    /not a TTY|Another Inbox runs this|is no Inbox/,
    "The command must give a pipe, not a terminal: for ssh add -T, and for docker leave -t out.",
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

async function add(dir: string, name: string, given: string[]): Promise<void> {
  const command = given.length
    ? commandFrom(given)
    : readCommands(dir).machines.find((each) => each.name === name)?.command ??
      ["ssh", ...SSH_OPTIONS.map((option) => `-o${option}`), "--", name, "inbox", "pipe"];
  await ensureTakesConnections(dir);
  const { serverSession } = await checkWay(name, command, (await ensureRunning(dir)).registry.serverSession);
  const twin = (await settledMachines(dir)).machines.find((each) => each.serverSession === serverSession);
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

export async function run(args: Args): Promise<Ending> {
  const [action = "list", name, ...command] = args.positionals;
  if (!["add", "list", "remove"].includes(action)) {
    throw new UsageError(`"${action}" is not add, list or remove.`);
  }
  const extra = action === "list" ? name : action === "remove" ? command[0] : undefined;
  if (extra !== undefined) throw new UsageError(`Unexpected argument "${extra}".`);
  if (action === "list") await list(dataDir(), args.flag("json"));
  else if (!name || !MACHINE_NAME.test(name)) {
    throw new UsageError(
      "Give a NAME of up to 64 letters, digits and . _ @ -, which starts with a letter or a digit.",
    );
  } else await (action === "add" ? add(dataDir(), name, command) : remove(dataDir(), name));
  return EXIT.ok;
}
