/** The rows for live sessions: what they wait on among the threads, and all of them in the Agents view. */
import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { onMachine } from "../../../core/machines/names.ts";
import { lastLine, sessionLabel } from "../../../core/sessions/text.ts";
import type { SessionWait } from "../../../core/sessions/waits.ts";
import { Snippet } from "../../basics/parts.tsx";
import { Empty } from "../../parts/pane/empty.tsx";
import { SessionAbout, Standing } from "../../parts/pane/head.tsx";
import { openRow } from "../../state/actions/navigation.ts";
import { rowIdOf, sessions } from "../../state/lists/sessions.ts";
import { RowLink } from "./row_link.tsx";

export function WaitRow({ wait }: { wait: SessionWait }): VNode {
  const { session, prompt, subject, at } = wait;
  const about = <SessionAbout session={session} agent={sessionLabel(session)} />;
  return (
    <RowLink id={rowIdOf(wait)} subject={subject} at={at} about={about} isFresh>
      <span class="line tags">
        {session.away && <span class="tag">{session.machine} is away</span>}
        <span class="tag">{prompt ? `At a ${prompt.kind} prompt` : "Ended its turn"}</span>
        {prompt?.answerable === false && <span class="tag">Answer in its terminal</span>}
      </span>
    </RowLink>
  );
}

export function AgentList(): VNode {
  return (
    <section class="list" aria-label="Agents">
      <div class="scroll">
        <div class="section">
          <h2>
            Agents <span class="count">{sessions.value.length}</span>
          </h2>
          <ul>
            {sessions.value.map((session) => (
              <RowLink
                key={session.id}
                id={rowIdOf({ session })}
                subject={session.title ?? session.name}
                at={session.since}
                about={<SessionAbout session={session} isLive />}
              >
                <bdi class="excerpt">
                  {session.prompts[0] ? session.prompts[0].title : lastLine(session)}
                </bdi>
              </RowLink>
            ))}
          </ul>
        </div>
        {!sessions.value.length && (
          <Empty icon={Bot} title="No agent is running">
            <p>A session shows here from its start, once its host is connected:</p>
            <Snippet text="inbox connect" />
          </Empty>
        )}
      </div>
    </section>
  );
}

/** The sessions at a glance, for the sidebar. */
export function SessionLinks(): VNode | null {
  if (!sessions.value.length) return null;
  return (
    <ul class="agents" aria-label="Live sessions">
      {sessions.value.map((session) => (
        <li key={session.id}>
          <button type="button" title={sessionLabel(session)} onClick={() => openRow(rowIdOf({ session }))}>
            <bdi class="clip">{onMachine(session.machine, session.title ?? session.name)}</bdi>
            <Standing session={session} />
          </button>
        </li>
      ))}
    </ul>
  );
}
