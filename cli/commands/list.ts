import { withOwnIds } from "../../core/machines/ids.ts";
import { waitingCount } from "../../core/states.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, printJson, say } from "../command.ts";
import { LISTED_ROWS, sectionsText } from "../print/list_text.ts";
import { readJoinedList } from "../print/machine_text.ts";
import { readWholeSessions } from "../print/session_text.ts";

const QUIET_ROWS = 10;

export async function run(args: Args): Promise<void> {
  const { list, isWhole } = await readJoinedList(dataDir(), { limit: LISTED_ROWS });
  const sections = list.sections.map((each) =>
    each.id === "quiet" ? { ...each, threads: each.threads.slice(0, QUIET_ROWS) } : each
  );
  const text = sectionsText(sections);
  const waiting = waitingCount(sections);
  if (args.flag("json")) printJson(withOwnIds({ ...list, ...await readWholeSessions(dataDir()) }));
  else if (text) console.log(waiting ? `${text}\n\n${waiting} waiting on you.` : text);
  else if (isWhole) say('The Inbox is empty. "inbox connect" sets your agents up.');
}
