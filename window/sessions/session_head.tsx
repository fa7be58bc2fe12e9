import { GitBranch, SquareTerminal } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { call } from "../connection/api.ts";
import { labelOf, projectOf } from "../list/projects.ts";
import { BackButton } from "../navigation/back_button.tsx";
import { Button } from "../ui/parts.tsx";

export function Standing({ session: { state, asks, away } }: { session: SessionSummary }): VNode {
  if (away) return <span class="presence gone">away</span>;
  return (
    <span class={`presence ${asks ? "asks" : state}`}>
      {asks ? "asks you" : state === "unknown" ? "connected" : state}
    </span>
  );
}

/** Where a session works, and what it is. */
export function SessionAbout(
  { session, agent = session.name }: { session: SessionSummary; agent?: string },
): VNode {
  const { project, branch } = session;
  return (
    <>
      <bdi class="project clip" title={project.root}>{labelOf(projectOf(session) ?? project)}</bdi>
      {branch && (
        <span class="clip">
          <GitBranch /> {branch}
        </span>
      )}
      <bdi class="clip">{agent}</bdi>
    </>
  );
}

interface Props {
  session: SessionSummary;
  title: string;
  agent?: string;
  isLive: boolean;
  children?: ComponentChildren;
}

export function SessionHead({ session, title, agent, isLive, children }: Props): VNode {
  return (
    <header class="head">
      <BackButton />
      <div class="titles">
        <h2 dir="auto">{title}</h2>
        <p class="line about">
          <SessionAbout session={session} agent={agent} />
          {isLive && <Standing session={session} />}
        </p>
      </div>
      {children}
      {isLive && session.has_pane && (
        <Button
          icon={SquareTerminal}
          label="Go to its pane"
          run={() => call("POST /sessions/:id/jump", { id: session.id })}
        />
      )}
    </header>
  );
}
