import { byUrgency } from "../../core/sessions/urgency.ts";
import type { Session } from "../../core/sessions/wire.ts";
import type { Inbox } from "../inbox.ts";
import { projectAt } from "../projects.ts";

/** The live sessions, with their projects' ids and every prompt's card. */
export function listSessions(inbox: Inbox): Session[] {
  const { live } = inbox;
  return live.list.all.sort(byUrgency).map(({ project, prompts, ...session }) => {
    const cards = new Map(live.promptsOf(session.session).map(({ summary, card }) => [summary.id, card]));
    return {
      ...session,
      project: projectAt(inbox, project.root),
      prompts: prompts.map((prompt) => ({ ...prompt, ...cards.get(prompt.id)! })),
    };
  });
}
