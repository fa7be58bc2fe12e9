/** The head of what is open, and the labels that it shares with the rows. */
import { ArrowLeft, GitBranch } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { Button } from "../../basics/parts.tsx";
import { openRow } from "../../state/actions/navigation.ts";
import { labelOf, projectOf } from "../../state/lists/projects.ts";

/** Where an agent works, and who it is. */
export function About(
  { project, branch, worktree, agent }: {
    project: Parameters<typeof labelOf>[0];
    branch: string | null;
    worktree?: string;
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

/** With `isLive`, it also says how the session stands. */
export function SessionAbout(
  { session, agent = session.name, isLive }: { session: SessionSummary; agent?: string; isLive?: boolean },
): VNode {
  return (
    <>
      <About project={projectOf(session) ?? session.project} branch={session.branch} agent={agent} />
      {isLive && <Standing session={session} />}
    </>
  );
}

export function Standing({ session: { state, asks, away } }: { session: SessionSummary }): VNode {
  if (away) return <span class="presence gone">away</span>;
  return (
    <span class={`presence ${asks ? "asks" : state}`}>
      {asks ? "asks you" : state === "unknown" ? "connected" : state}
    </span>
  );
}

export function Head(
  { title, about, children }: { title: string; about: ComponentChildren; children: ComponentChildren },
): VNode {
  return (
    <header class="head">
      <span class="back">
        <Button look="icon" icon={ArrowLeft} label="Back to the list" run={() => openRow(null)} />
      </span>
      <div class="titles">
        <h2 dir="auto">{title}</h2>
        <p class="line about">{about}</p>
      </div>
      {children}
    </header>
  );
}
