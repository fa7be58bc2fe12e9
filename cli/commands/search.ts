import { withOwnIds } from "../../core/machines/ids.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, printJson, say } from "../command.ts";
import { LISTED_ROWS, sectionsText } from "../print/list_text.ts";
import { readJoinedList } from "../print/machine_text.ts";

export async function run(args: Args): Promise<void> {
  // The shell has taken the quotes off a phrase.
  const q = args.positionals.map((word) => /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word).join(" ");
  const { list: found } = await readJoinedList(dataDir(), { q, limit: LISTED_ROWS });
  const text = sectionsText(found.sections);
  if (args.flag("json")) printJson(withOwnIds(found));
  else if (text) console.log(text);
  else say("No thread holds all of that.");
}
