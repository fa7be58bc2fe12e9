import { storedFacts } from "../conversations/facts.ts";
import type { Inbox } from "../inbox.ts";
import { allProjects } from "../projects.ts";

/** Each conversation's folders take a read of its log, so only so many of the newest count. */
const CONVERSATIONS = 200;

/** The projects' roots, and the worktrees and start folders of sessions, each with the name of its project. */
export function knownFolders(inbox: Inbox): Map<string, string> {
  const folders = new Map(allProjects(inbox).map(({ project }) => [project.root, project.name]));
  const stored = inbox.index.newestConversations(CONVERSATIONS)
    .flatMap(({ conversation }) => storedFacts(inbox.history, conversation!.session) ?? [])
    .map(({ project, author: { worktree }, start_folder }) => ({ project, worktree, start_folder }));
  for (const { project, worktree, start_folder } of [...inbox.live.list.all, ...stored]) {
    for (const folder of [worktree, start_folder]) folders.getOrInsert(folder, project.name);
  }
  return folders;
}
