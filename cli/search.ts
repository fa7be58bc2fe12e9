import { callAsPerson } from "../client/person.ts";
import type { ThreadList } from "../core/wire.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, printJson, say } from "./command.ts";
import { LISTED_ROWS, sectionsText } from "./list_text.ts";

export async function run(args: Args): Promise<Ending> {
  // The shell has taken the quotes off a phrase.
  const q = args.positionals.map((word) => /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word).join(" ");
  const query = new URLSearchParams({ q, short_ids: "true", limit: `${LISTED_ROWS}` });
  const found = await callAsPerson<ThreadList>(dataDir(), `threads?${query}`);
  const text = sectionsText(found.sections, []);
  if (args.flag("json")) printJson(found);
  else if (text) console.log(text);
  else say("No thread holds all of that.");
  return EXIT.ok;
}
