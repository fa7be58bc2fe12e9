/** The person asks for a new session. */
import { InboxError, invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { StartRequest } from "../../core/requests.ts";
import { idempotencyOf, keyHashOf } from "../../store/ids.ts";
import type { StoredStart } from "../../store/starts.ts";
import { conversationOf } from "../conversations/facts.ts";
import { attach } from "../threads/attachments.ts";
import { knownFolders } from "./known_folders.ts";
import type { Starts } from "./starts.ts";
import { startFailed } from "./views.ts";

/** In milliseconds. It is less than a joined Inbox waits for an answer, and the start goes on after it. */
export const ANSWER_WITHIN = 20_000;

/** The start that this request has already begun, or else a new one. One that failed did nothing, so its key can be used again. */
function startFor(starts: Starts, request: StartRequest, takesAnyFolder: boolean): StoredStart {
  const { idempotency_key, host, folder, words, attachments = [], worktree: branch } = request;
  const idempotency = idempotencyOf(idempotency_key, [host, folder, words, attachments, branch]);
  const earlier = starts.list.all.findLast((each) =>
    each.idempotency?.startsWith(`${keyHashOf(idempotency)}.`)
  );
  if (earlier && earlier.state !== "failed") {
    if (earlier.idempotency === idempotency) return earlier;
    throw new InboxError(
      "idempotency_key_reused",
      "This idempotency_key already started another session. Use a new key.",
    );
  }
  if (!words.trim() && !attachments.length) throw invalid("words", "Write the task for the new session.");
  checkTextSize("The task", words);
  // This refuses a file that was never uploaded, while the person can still be told.
  attach(starts.inbox, attachments);
  const wasAccepted = starts.list.pending.some((each) => each.folder === folder);
  if (!takesAnyFolder && !wasAccepted && !knownFolders(starts.inbox).has(folder)) {
    throw invalid("folder", 'Inbox does not know that folder. Run an agent there once, or "inbox start".');
  }
  const isRival = (other: StoredStart): boolean =>
    other.state !== "failed" && other.host === host && other.folder === folder && !other.branch &&
    !other.session;
  if (starts.inbox.hosts.get(host)?.isFoundByFolder && !branch && starts.list.pending.some(isRival)) {
    throw new InboxError(
      "not_supported",
      "Another session of that host is starting in that folder, and Inbox could not tell the two apart. Wait for it, or cancel it.",
    );
  }
  return starts.begin({ idempotency, host, folder, branch, words, attachments }, earlier);
}

/** Resolves with the id of its conversation, once that holds the task. */
export async function startSession(
  starts: Starts,
  request: StartRequest,
  { takesAnyFolder }: { takesAnyFolder: boolean },
): Promise<string> {
  const start = startFor(starts, request, takesAnyFolder);
  await starts.settled(start, AbortSignal.timeout(ANSWER_WITHIN));
  if (start.state !== "live") throw startFailed(start);
  return conversationOf(start.session!);
}
