/** What the person does to a conversation by the id of its live session. */
import type { WriteFirstRequest } from "../../core/requests.ts";
import { waitingTurn } from "../../core/thread/state.ts";
import type { Reply } from "../../core/wire.ts";
import { conversationIdOf } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";
import { checkSameTurn, findSession } from "../sessions/find_session.ts";
import { resolveThread } from "../threads/resolve.ts";
import { sendReply } from "../threads/send_reply.ts";

/** A repeat of a message that is stored gets its answer also after the session has closed or gone on. */
export function writeToSession(inbox: Inbox, id: string, request: WriteFirstRequest): Reply {
  const check = (): void => checkSameTurn(findSession(inbox, id), request.known_since);
  if (!inbox.index.folderOf(conversationIdOf(id))) check();
  return sendReply(inbox, conversationIdOf(id), request, check).reply;
}

export function dismissTurn(inbox: Inbox, id: string, knownSince: string | undefined): void {
  checkSameTurn(findSession(inbox, id), knownSince);
  const thread = inbox.history.thread(conversationIdOf(id));
  if (thread && waitingTurn(thread)) resolveThread(inbox, thread, "person");
}
