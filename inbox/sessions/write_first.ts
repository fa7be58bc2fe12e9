/**
 * The person writes to a session that has not asked. A thread takes its project, subject and agent from its first
 * message, so this one begins with an opening: a message of that session with no body, which no view shows.
 */
import { invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import { firstLine } from "../../core/prose.ts";
import type { WriteFirstRequest } from "../../core/requests.ts";
import type { Reply } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { attach } from "../threads/attachments.ts";
import { postOpening } from "../threads/post_message.ts";
import { sendReply } from "../threads/send_reply.ts";
import { checkSameTurn, findSession } from "./find_session.ts";

export function writeFirst(inbox: Inbox, id: string, request: WriteFirstRequest): Reply {
  const report = findSession(inbox, id);
  const { session, name, host, root, worktree, branch } = report;
  const { words = "", attachments = [], idempotency_key } = request;
  // All that could refuse the reply is checked first, so that no opening is left without one.
  if (!words.trim() && !attachments.length) {
    throw invalid("words", "There is nothing to send. Write a message.");
  }
  checkTextSize("The message", words);
  const [file] = attach(inbox, attachments);
  const opening = postOpening(inbox, {
    root: () => root,
    author: { kind: "agent", session, name, host, worktree, branch },
    subject: words.trim() ? firstLine(words, 120) : file?.name,
    idempotency_key: `${id} ${idempotency_key}`,
    check: () => checkSameTurn(report, request.known_since),
  });
  return sendReply(inbox, opening.id, request).reply;
}
