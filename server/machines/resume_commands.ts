import { type HostAbilities, resumeCommand } from "../../core/sessions/abilities.ts";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { isReply } from "../../core/posts.ts";
import type { AgentMessage, Thread } from "../../core/wire.ts";

/** The person may paste these into a shell, so they are built here, and never taken from another machine. */
export function addResumeCommands(
  hosts: HostAbilities,
  { sessions = [], thread }: { sessions?: SessionSummary[]; thread?: Thread },
): void {
  for (const each of sessions) each.resume = resumeCommand(hosts.get(each.host), each.session, each.worktree);
  const posts = thread?.messages ?? [];
  const authors = posts.filter((post): post is AgentMessage => !isReply(post)).map(({ author }) => author);
  const folders = new Map(authors.map(({ session, worktree }) => [session, worktree]));
  for (const delivery of posts.filter(isReply).flatMap(({ deliveries }) => deliveries)) {
    const { host, session } = delivery.to;
    const folder = folders.get(session) ?? authors.at(-1)?.worktree;
    if (delivery.status === "gone" && folder) {
      delivery.resume = resumeCommand(hosts.get(host), session, folder);
    }
  }
}
