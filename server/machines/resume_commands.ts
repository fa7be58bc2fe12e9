import { type HostAbilities, resumeCommand } from "../../core/sessions/abilities.ts";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { isReply } from "../../core/posts.ts";
import type { Agent, Thread } from "../../core/wire.ts";

/** The person may paste these into a shell, so they are built here, and never taken from another machine. */
export function addResumeCommands(
  hosts: HostAbilities,
  { sessions = [], thread }: { sessions?: SessionSummary[]; thread?: Thread },
): void {
  const commandOf = ({ host, session }: Agent, folder: string | undefined): string | null =>
    folder ? resumeCommand(hosts.get(host), session, folder) : null;
  for (const each of sessions) each.resume = commandOf(each, each.start_folder);
  if (thread?.kind === "conversation") {
    thread.resume = thread.agent_status === "gone" ? commandOf(thread.author, thread.start_folder) : null;
  }
  for (const delivery of thread?.messages.filter(isReply).flatMap(({ deliveries }) => deliveries) ?? []) {
    if (delivery.status === "gone") delivery.resume = commandOf(delivery.to, delivery.start_folder);
  }
}
