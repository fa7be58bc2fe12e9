/** Deletes a thread or a project, with the files that nothing else uses. Each returns the ids of what went. */
import { releaseFiles } from "../../store/blob_uses.ts";
import { eraseProject, eraseThread } from "../../store/history/erase.ts";
import { isUnstored } from "../conversations/unstored.ts";
import type { Inbox } from "../inbox.ts";
import { findProject } from "../projects.ts";
import { eraseUnwantedFiles } from "./attachments.ts";
import { findThread } from "./find.ts";

export function deleteThread(inbox: Inbox, id: string): string[] {
  const thread = findThread(inbox, id);
  const threadId = thread.id;
  // A conversation that has no line yet may have snapshots.
  if (isUnstored(thread)) releaseFiles(inbox.dir, { threadIds: [threadId], blobs: [] });
  else {
    inbox.decisions.settle(inbox.history.currentFolder(threadId).name);
    eraseThread(inbox.history, threadId);
  }
  eraseUnwantedFiles(inbox);
  return isUnstored(thread) ? [] : [threadId];
}

export async function deleteProject(inbox: Inbox, id: string): Promise<string[]> {
  const { folder } = findProject(inbox, id);
  const threadIds = await eraseProject(inbox.history, folder, id);
  inbox.decisions.replace(folder, [], []);
  eraseUnwantedFiles(inbox);
  return threadIds;
}
