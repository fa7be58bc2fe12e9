import { plainLine } from "../core/prose.ts";
import { promptTitle, type Session, sessionLabel } from "../core/sessions/wire.ts";
import { ageText, oneLine } from "../core/text.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, printJson, say } from "./command.ts";
import { paint } from "./screen.ts";
import { readSessions } from "./session_text.ts";

function sessionText(session: Session): string {
  const { project, branch, state, since, last_words, asks, prompts, lacks } = session;
  const place = [project.name, branch].filter(Boolean).join(" on ");
  const standing = `${asks ? "asks you" : state}, ${ageText(new Date(since), Date.now())}`;
  return [
    `${paint("bold", oneLine(sessionLabel(session), 100))}  ${paint("dim", oneLine(place, 80))}  ` +
    paint(prompts.length ? "red" : asks ? "yellow" : null, standing),
    ...prompts.map((prompt) => `  ${oneLine(promptTitle(prompt), 200)}`),
    ...last_words ? [paint("dim", `  ${plainLine(last_words.split("\n").at(-1) ?? "", 200)}`)] : [],
    ...lacks.map((lack) => paint("yellow", `  ${lack}`)),
  ].join("\n");
}

export async function run(args: Args): Promise<Ending> {
  const sessions = await readSessions(dataDir());
  if (args.flag("json")) printJson({ sessions });
  else if (sessions.length) console.log(sessions.map(sessionText).join("\n"));
  else say('No agent is running. "inbox connect" sets yours up.');
  return EXIT.ok;
}
