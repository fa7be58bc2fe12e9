/** What the person has a live session do. */
import type { TypedCommand } from "../../../core/sessions/control.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { sessions } from "../lists/sessions.ts";
import { openId } from "../place/address.ts";
import type { Reading } from "../threads/reading.ts";
import { watchTyping } from "../unsent/typing.ts";
import { openRow } from "./navigation.ts";

/** How long after a command a new session counts as its result, in milliseconds. */
const SUCCESSION_TIME = 10_000;

export async function stopTurn({ session, stopGuard }: Reading): Promise<void> {
  const { id, name, turn_since } = session.peek()!;
  if (stopGuard.isFresh.peek()) return showToast("Not stopped: this turn has only just begun.");
  await call("POST /sessions/:id/interrupt", { id, body: { known_since: turn_since ?? undefined } });
  showToast(`Stopped ${name}`);
}

/** A command such as /clear leaves the session for a new one, and the window goes along. */
function followSuccessor({ id, host, folder, machine }: SessionSummary): void {
  const [known, from, hasTyped] = [
    new Set(sessions.peek().map(({ id }) => id)),
    openId.peek(),
    watchTyping(),
  ];
  const stop = sessions.subscribe((all) => {
    const next = all.find((each) =>
      !known.has(each.id) && each.host === host && each.folder === folder && each.machine === machine
    );
    if (!next || all.some((each) => each.id === id) || openId.peek() !== from || hasTyped()) return;
    void openRow(next.conversation_id);
  });
  setTimeout(stop, SUCCESSION_TIME);
}

export async function runCommand(
  { commands, refusal, editor: { unsent } }: Reading,
  command: TypedCommand,
): Promise<void> {
  if (refusal) return showToast(refusal);
  if (commands.isRunning.peek()) return;
  const [session, { text }] = [commands.session.peek()!, commands];
  commands.isRunning.value = true;
  try {
    followSuccessor(session);
    await call("POST /sessions/:id/commands", { id: session.id, body: command });
    if (commands.text.startsWith(text)) unsent.write({ text: commands.text.slice(text.length).trimStart() });
    showToast(`Started /${command.name}`);
  } finally {
    commands.isRunning.value = false;
  }
}
