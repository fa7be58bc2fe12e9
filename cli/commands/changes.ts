import { asPerson } from "../../client/person.ts";
import { BASES } from "../../core/review/bases.ts";
import { controlsSpelledOut } from "../../core/text.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, say, UsageError } from "../command.ts";
import { fetchText } from "../fetch_text.ts";
import { findSession } from "../find_session.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const base = BASES.find((each) => each === (args.text("base") ?? "branch"));
  if (!base) throw new UsageError(`--base is one of ${BASES.join(", ")}.`);
  const { id, machine } = await findSession(dir, args.positionals[0]!);
  const { attachment, warnings } = await asPerson(dir)("POST /sessions/:id/changes", { id, body: { base } });
  if (attachment) {
    const lines = (await fetchText(dir, attachment, machine)).replace(/\n$/, "").split("\n");
    // A carriage return at the end of a line can hide nothing, and git needs it to apply the patch.
    const keepsEndings = !Deno.stdout.isTerminal();
    console.log(
      lines.map((line) =>
        keepsEndings && line.endsWith("\r")
          ? `${controlsSpelledOut(line.slice(0, -1))}\r`
          : controlsSpelledOut(line)
      ).join("\n"),
    );
  } else say("Nothing has changed.");
  warnings.forEach(say);
}
