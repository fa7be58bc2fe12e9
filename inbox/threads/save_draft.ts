import { InboxError } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { DraftRequest } from "../../core/requests.ts";
import type { Draft } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { attach } from "./attachments.ts";
import { findThread } from "./find.ts";
import { draftView } from "./views.ts";

/** Replaces the draft that has the request's revision. */
export function saveDraft(
  inbox: Inbox,
  threadId: string,
  { revision, text, attachments, written_for }: DraftRequest,
): Draft {
  const thread = findThread(inbox, threadId);
  checkTextSize("The draft", text);
  if (revision !== thread.draftRevision) {
    throw new InboxError("draft_revision_conflict", "The draft was changed elsewhere. Read it again.", {
      current_revision: thread.draftRevision,
      current_draft: draftView(inbox, thread),
    });
  }
  const draft = { text, attachments: attach(inbox, attachments), written_for, revision: revision + 1 };
  inbox.history.saveUnsent({ kind: "draft", id: thread.id, record: { thread_id: thread.id, ...draft } });
  return draft;
}
