import { byUrgency } from "../../core/sessions/waits.ts";
import type { Session } from "../../core/sessions/wire.ts";
import type { Inbox } from "../inbox.ts";

/** The live sessions, with their projects' ids and every prompt's card. */
export function listSessions({ live, history }: Inbox): Session[] {
  return live.list.all.sort(byUrgency).map(({ project, prompts, ...session }) => {
    const cards = new Map(live.promptsOf(session.session).map(({ summary, card }) => [summary.id, card]));
    return {
      ...session,
      project: history.readableProjectAt(project.root) ?? { id: null, ...project },
      prompts: prompts.map((prompt) => ({ ...prompt, ...cards.get(prompt.id)! })),
    };
  });
}
