import { InboxError } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { DraftRequest } from "../../core/requests.ts";
import { placeKey } from "../../core/review/comments.ts";
import type { Draft } from "../../core/wire.ts";
import { storeConversation } from "../conversations/store_facts.ts";
import type { Inbox } from "../inbox.ts";
import { checkPlaces } from "../reviews/comments.ts";
import { keepUncommented } from "../reviews/snapshots.ts";
import { attach } from "./attachments.ts";
import { findThread } from "./find.ts";
import { draftView } from "./views.ts";

/** Replaces the draft that has the request's revision. */
export function saveDraft(
  inbox: Inbox,
  threadId: string,
  { revision, text, attachments, comments = [], written_for }: DraftRequest,
): Draft {
  const thread = findThread(inbox, threadId);
  checkTextSize("The draft", [text, ...comments.map((each) => each.text)].join(""));
  if (revision !== thread.draftRevision) {
    throw new InboxError("draft_revision_conflict", "The draft was changed elsewhere. Read it again.", {
      current_revision: thread.draftRevision,
      current_draft: draftView(inbox, thread),
    });
  }
  // Typing saves every second, so only a comment that is new is checked.
  const before = draftView(inbox, thread).comments ?? [];
  const checked = new Set(before.map(placeKey));
  checkPlaces(inbox, thread.id, comments.filter((each) => !checked.has(placeKey(each))));
  const draft = {
    text,
    attachments: attach(inbox, attachments),
    comments: comments.length ? comments : undefined,
    written_for,
    revision: revision + 1,
  };
  storeConversation(inbox, thread);
  inbox.history.saveUnsent({ kind: "draft", id: thread.id, record: { thread_id: thread.id, ...draft } });
  keepUncommented(inbox, thread.id, before, comments);
  return draft;
}
