import { asPerson } from "../../client/person.ts";
import { shellLine } from "../../core/text.ts";
import { type Commands, readCommands } from "../../store/commands.ts";
import { dataDir } from "../../system/folders.ts";
import { runWithText } from "../../system/persons_command.ts";
import { changeCommands, commandFrom, readUntil } from "../change_commands.ts";
import { type Args, print, say, UsageError } from "../command.ts";

const DEFAULT_AFTER = 60;
const MOST_AFTER = 86_400;
const NONE = 'No notify command is set. "inbox notify -- COMMAND…" sets one.';

function afterIn(args: Args): number | undefined {
  const text = args.text("after");
  if (text === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= MOST_AFTER) return Number(text);
  throw new UsageError(`--after takes seconds from 0 to ${MOST_AFTER}, not "${text}".`);
}

async function set(dir: string, notify: Commands["notify"]): Promise<void> {
  await changeCommands(dir, (before) => ({ ...before, notify }));
  await readUntil(
    5,
    () => asPerson(dir)("GET /notify"),
    ({ after }) => after === (notify?.after ?? null),
  );
}

async function test(dir: string, command: string[]): Promise<void> {
  const { url } = await asPerson(dir)("GET /notify");
  const failure = await runWithText(command, `This is a test of Inbox's notify command.\n${url}\n`);
  if (failure) throw new Error(`The notify command failed: ${failure}`);
  say("The notify command ran.");
}

export async function run(args: Args): Promise<void> {
  const [dir, after, given] = [dataDir(), afterIn(args), args.positionals];
  const isChange = after !== undefined || given.length > 0;
  if (args.flag("off")) {
    if (isChange || args.flag("test")) throw new UsageError("--off takes nothing else.");
    await set(dir, undefined);
    say("The notify command is off.");
    return;
  }
  const before = readCommands(dir).notify;
  const command = given.length ? commandFrom(given) : before?.command;
  if (!command) throw new Error(NONE);
  const notify = { after: after ?? before?.after ?? DEFAULT_AFTER, command };
  // First, so that a command which fails does not take the place of one that works.
  if (args.flag("test")) await test(dir, command);
  if (isChange) await set(dir, notify);
  print(`What waits unseen for ${notify.after} s goes to: ${shellLine(command)}`);
}
