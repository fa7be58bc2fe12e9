/** The live sessions of all machines with every prompt's card, which is fetched for each such list and never kept. */
import { withMachineIds, withOwnIds } from "../../core/machines/ids.ts";
import { byUrgency } from "../../core/sessions/urgency.ts";
import type { Prompt, PromptSummary, Session } from "../../core/sessions/wire.ts";
import { askIfThere } from "./joined.ts";
import type { Machine } from "./machine.ts";
import type { Machines } from "./machines.ts";

/** Without its card, a prompt has no question that could be answered. */
function withoutCard(prompt: PromptSummary, machine: string): Prompt {
  const only_shown = `It could not be fetched from ${machine}.`;
  return { ...prompt, detail: "", notes: [], questions: [], answerable: false, only_shown };
}

async function sessionsOn({ sessions }: Machines, machine: Machine): Promise<Session[]> {
  const { name, known } = machine;
  const listed = sessions.all.filter((session) => session.machine === name);
  const whole = listed.some(({ prompts }) => prompts.length)
    ? withMachineIds(await askIfThere(machine, "GET /sessions", {}), name)
    : undefined;
  const cards = new Map(whole?.sessions.flatMap(({ prompts }) => prompts).map((each) => [each.id, each]));
  return listed.map(({ project, prompts, ...session }) => ({
    ...session,
    project: { ...project, id: known?.projects.find(({ root }) => root === project.root)?.id ?? null },
    prompts: prompts.map((prompt) => {
      const card = cards.get(prompt.id);
      return card ? { ...card, ...prompt } : withoutCard(prompt, name);
    }),
  }));
}

export async function joinedSessions(machines: Machines, own: Session[]): Promise<Session[]> {
  const far = await Promise.all(machines.all.map((machine) => sessionsOn(machines, machine)));
  return [...own, ...withOwnIds({ sessions: far.flat() }).sessions].sort(byUrgency);
}
