/** A start as the person sees it. */
import { InboxError } from "../../core/errors.ts";
import type { Start, StartList } from "../../core/sessions/starts.ts";
import type { StoredStart } from "../../store/starts.ts";
import { conversationOf } from "../conversations/facts.ts";
import { knownFolders } from "./known_folders.ts";
import type { Starts } from "./starts.ts";

function adviceFor(id: string, state: Start["state"], hasTask: boolean): string {
  const [what, again] = hasTask ? ["Your task", "start it again"] : ["What you have sent", "resume it again"];
  return {
    starting: `It is still starting. ${what} goes in once it is ready.`,
    stuck: `It has not become ready, and may be asking about trust or a login, which Inbox never answers. ` +
      `Run "inbox attach ${id}" on its machine, and answer there. ${what} then goes in by itself.`,
    failed: `It exited before it was ready. ${what} is kept. Mend what its screen shows, then ${again}.`,
  }[state];
}

/** Only of a start that is not live. */
function startView(
  { id, host, folder, words, at, screen, session, idempotency, ...start }: StoredStart,
): Start {
  const state = start.state as Start["state"];
  const thread_id = !idempotency && session ? conversationOf(session) : null;
  const advice = adviceFor(id, state, Boolean(idempotency));
  return { id, host, folder, worktree: start.branch ?? null, words, thread_id, at, state, screen, advice };
}

export function startFailed(stored: StoredStart): InboxError {
  const start = startView(stored);
  return new InboxError("start_failed", start.advice, { start });
}

export async function listStarts({ inbox, terminals, list }: Starts): Promise<StartList> {
  const projects = knownFolders(inbox);
  const { folders, ...offer } = await terminals.offer([...projects.keys()]);
  return {
    ...offer,
    folders: folders.map((folder) => ({ ...folder, project: projects.get(folder.path)! }))
      .sort((a, b) => a.project.localeCompare(b.project) || a.path.localeCompare(b.path)),
    starts: list.pending.map(startView),
  };
}
