/** The labels that a row and the head of its thread share. */
import { GitBranch } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import type { Thread } from "../../../core/wire.ts";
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

export function Standing({ session: { state, asks, away } }: { session: SessionSummary }): VNode {
  if (away) return <span class="presence gone">away</span>;
  return (
    <span class={`presence ${asks ? "asks" : state}`}>
      {asks ? "your turn" : state === "unknown" ? "connected" : state}
    </span>
  );
}
