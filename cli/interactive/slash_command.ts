/** The part of `inbox answer` that runs a session's own command, when that is what the person typed. */
import { asPerson } from "../../client/person.ts";
import { asTextWarning, commandForm, commandIn } from "../../core/sessions/control.ts";
import type { Thread } from "../../core/wire.ts";
import { say } from "../command.ts";
import { liveSessionOf } from "../print/session_text.ts";
import { menu } from "./ask_person.ts";

/** Resolves with whether the words were run as a command. If they only look like one, the person is told so. */
export async function runIfCommand(dir: string, thread: Thread, words: string): Promise<boolean> {
  if (!commandForm(words)) return false;
  const [call, session] = [asPerson(dir), await liveSessionOf(dir, thread)];
  const { commands = [] } = session?.can.includes("commands")
    ? await call("GET /sessions/:id/commands", { id: session.id })
    : {};
  const command = commandIn(words, commands);
  if (!session || !command) {
    say(asTextWarning(session));
    return false;
  }
  if (
    await menu("That is one of its commands.", { run: `Run /${command.name}`, keep: "Keep it as text" }) ===
      "keep"
  ) return false;
  await call("POST /sessions/:id/commands", { id: session.id, body: command });
  say(`Started /${command.name}.`);
  return true;
}
