import { asPerson } from "../../client/person.ts";
import { BASES } from "../../core/review/bases.ts";
import { controlsSpelledOut } from "../../core/text.ts";
import { dataDir } from "../../system/folders.ts";
import { writeStdout } from "../../system/stdout.ts";
import { type Args, say, UsageError } from "../command.ts";
import { fetchBytes, fetchText } from "../fetch_text.ts";
import { findSession } from "../find_session.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const base = BASES.find((each) => each === (args.text("base") ?? "branch"));
  if (!base) throw new UsageError(`--base is one of ${BASES.join(", ")}.`);
  const { id, machine } = await findSession(dir, args.positionals[0]!);
  const { attachment, warnings } = await asPerson(dir)("POST /sessions/:id/changes", { id, body: { base } });
  if (!attachment) say("Nothing has changed.");
  else if (Deno.stdout.isTerminal()) {
    const lines = (await fetchText(dir, attachment, machine)).replace(/\n$/, "").split("\n");
    console.log(lines.map(controlsSpelledOut).join("\n"));
  } else {
    // A patch applies only with its very bytes.
    await writeStdout(await fetchBytes(dir, attachment, machine));
  }
  warnings.forEach(say);
}
