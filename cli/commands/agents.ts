import { usageFacts } from "../../core/sessions/control.ts";
import { lastLine } from "../../core/sessions/text.ts";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { ageText, elapsedText } from "../../core/text.ts";
import { withOwnIds } from "../../core/machines/ids.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, printJson, say } from "../command.ts";
import { sayWhoIsAway } from "../print/machine_text.ts";
import { paint } from "../print/screen.ts";
import { readSessions, readWholeSessions, sessionHead } from "../print/session_text.ts";

function sessionText(session: SessionSummary): string {
  const { state, since, last_words, asks, prompts, lacks, title, subject, name, conversation_id } = session;
  const { step, step_since } = session;
  const usage = usageFacts(session.usage).map(({ text, isNearlySpent }) =>
    paint(isNearlySpent ? "yellow" : "dim", text)
  );
  const standing = `${asks ? "waits on you" : state}, ${ageText(new Date(since), Date.now())}`;
  return [
    `${sessionHead(session)}  ${paint(prompts.length ? "red" : asks ? "yellow" : null, standing)}  ${
      paint("dim", conversation_id)
    }`,
    ...title || subject === name ? [] : [`  ${paint(null, subject)}`],
    ...prompts.map((prompt) => `  ${prompt.title}`),
    ...state === "working" && step_since
      ? [paint(null, `  ${step}, ${elapsedText(step_since, Date.now())}`)]
      : [],
    ...last_words ? [paint("dim", `  ${lastLine(session)}`)] : [],
    ...usage.length ? [`  ${usage.join(", ")}`] : [],
    ...lacks.map((lack) => paint("yellow", `  ${lack}`)),
  ].join("\n");
}

export async function run(args: Args): Promise<void> {
  const seesAll = await sayWhoIsAway(dataDir());
  const sessions = await readSessions(dataDir());
  if (args.flag("json")) printJson(withOwnIds(await readWholeSessions(dataDir())));
  else if (sessions.length) console.log(sessions.map(sessionText).join("\n"));
  else if (seesAll) say('No agent is running. "inbox connect" sets yours up.');
}
