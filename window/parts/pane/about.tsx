/** The labels that a row and the head of its thread share. */
import { GitBranch } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import type { AgentStatus, Thread } from "../../../core/wire.ts";
import { labelOf } from "../../state/lists/projects.ts";

/** Where an agent works, and who it is. */
export function About(
  { thread: { project, author: { branch, worktree } }, agent }: {
    thread: Pick<Thread, "project" | "author">;
    agent: string;
  },
): VNode {
  return (
    <>
      <bdi class="project clip" title={project.root}>{labelOf(project)}</bdi>
      {branch && (
        <span class="clip" title={worktree}>
          <GitBranch /> {branch}
        </span>
      )}
      <bdi class="clip">{agent}</bdi>
    </>
  );
}

const STANDINGS: Record<string, string> = {
  waiting: "waiting now",
  gone: "agent gone",
  asks: "your turn",
  unknown: "connected",
};

/** How an agent stands: by its live session where there is one, and otherwise by whether it waits or has gone. */
export function Standing(
  { session, status = "present" }: { session?: SessionSummary; status?: AgentStatus },
): VNode | null {
  const how = !session ? status : session.away ? "away" : session.asks ? "asks" : session.state;
  return how === "present" ? null : <span class={`presence ${how}`}>{STANDINGS[how] ?? how}</span>;
}
