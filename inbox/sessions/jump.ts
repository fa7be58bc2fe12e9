import { InboxError, messageOf } from "../../core/errors.ts";
import type { Inbox } from "../inbox.ts";
import { findSession } from "./find_session.ts";

/** Has a session's own process show its tmux pane. The server runs no program, and does not know the pane. */
export async function jumpTo(inbox: Inbox, id: string): Promise<void> {
  const { session } = findSession(inbox, id);
  const { reporter } = inbox.live.reportsOf(session).findLast(({ hasPane }) => hasPane) ?? {};
  if (!reporter) throw new InboxError("not_found", "That session is in no known tmux pane.");
  await reporter.request("jump", { session }).catch((error) => {
    throw new InboxError("not_found", `Its pane could not be shown. ${messageOf(error)}`);
  });
}
