/** The person sends a stored reply again: as it was, into the running turn, or to another session. */
import { invalid } from "../../core/errors.ts";
import type { ResendRequest } from "../../core/requests.ts";
import type { ReplyState } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";
import { findSession } from "../sessions/find_session.ts";
import { findReply } from "../threads/find.ts";
import { hurry, resend } from "./steps.ts";
import { takeOver } from "./take_over.ts";

export function resendReply(inbox: Inbox, reply: ReplyState, { now, to }: ResendRequest): void {
  const heir = to === undefined ? undefined : findSession(inbox, to);
  if (!heir) resend(inbox, reply);
  else if (
    !takeOver(inbox, reply.threadId, { session: heir.session, name: heir.name, host: heir.host }, reply.id)
  ) {
    throw invalid("to", "Only a reply whose session has gone without it can go to another.");
  }
  if (now) hurry(inbox, findReply(inbox, reply.id));
  inbox.watch.changed();
}
