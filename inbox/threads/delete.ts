/** Deletes a thread or a project, with the files that nothing else uses. Each returns the ids of what went. */
import { eraseProject, eraseThread } from "../../store/history/erase.ts";
import type { Inbox } from "../inbox.ts";
import { sweepBlobs } from "./attachments.ts";
import { findProject, findThread } from "./find.ts";

export function deleteThread(inbox: Inbox, id: string): string[] {
  const { threadIds, blobs } = eraseThread(inbox.history, findThread(inbox, id).id);
  sweepBlobs(inbox, blobs);
  return threadIds;
}

export async function deleteProject(inbox: Inbox, id: string): Promise<string[]> {
  const { folder } = findProject(inbox, id);
  const { threadIds, blobs } = await eraseProject(inbox.history, folder, id);
  inbox.decisions.replace(folder, [], []);
  sweepBlobs(inbox, blobs);
  return threadIds;
}
