/** The rows for live sessions: what they wait on among the threads, and all of them in the Agents view. */
import type { VNode } from "preact";
import { onMachine } from "../../core/machines/names.ts";
import { lastLine, sessionLabel } from "../../core/sessions/text.ts";
import type { SessionWait } from "../../core/sessions/waits.ts";
import { NoAgents } from "../empty_screens.tsx";
import { RowLink } from "../list/row_link.tsx";
import { open } from "../navigation/navigation.ts";
import { Time } from "../ui/parts.tsx";
import { SessionAbout, Standing } from "./session_head.tsx";
import { rowIdOf, sessions } from "./sessions.ts";

export function WaitRow({ wait }: { wait: SessionWait }): VNode {
  const { session, prompt, subject, at } = wait;
  return (
    <RowLink id={rowIdOf(wait)} isFresh>
      <span class="line">
        <bdi class="subject clip">{subject}</bdi>
        <Time at={at} />
      </span>
      <span class="line about">
        <SessionAbout session={session} agent={sessionLabel(session)} />
      </span>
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
              <RowLink key={session.id} id={rowIdOf({ session })}>
                <span class="line">
                  <bdi class="subject clip">{session.title ?? session.name}</bdi>
                  <Time at={session.since} />
                </span>
                <span class="line about">
                  <SessionAbout session={session} />
                  <Standing session={session} />
                </span>
                <bdi class="excerpt">
                  {session.prompts[0] ? session.prompts[0].title : lastLine(session)}
                </bdi>
              </RowLink>
            ))}
          </ul>
        </div>
        {!sessions.value.length && <NoAgents />}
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
          <button type="button" title={sessionLabel(session)} onClick={() => open(rowIdOf({ session }))}>
            <bdi class="clip">{onMachine(session.machine, session.title ?? session.name)}</bdi>
            <Standing session={session} />
          </button>
        </li>
      ))}
    </ul>
  );
}
