/** One live session: how it stands, its last words, and a box to write to it. */
import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { Button, Failure, Snippet, Time } from "../../basics/parts.tsx";
import { ReplyBox, ReplyField } from "../../parts/composing/reply_box.tsx";
import { Stops } from "../../parts/composing/stops.tsx";
import { focusDrawn } from "../../parts/focus/focus.ts";
import { Markdown } from "../../parts/markdown/markdown.tsx";
import { Loading, Unshown } from "../../parts/pane/empty.tsx";
import { openRow } from "../../state/actions/navigation.ts";
import { dismiss, sendMessage } from "../../state/actions/on_sessions.ts";
import { list } from "../../state/lists/list.ts";
import { canSteer, rowIdOf } from "../../state/lists/sessions.ts";
import type { OpenSession } from "../../state/sessions/open_session.ts";
import { SessionHead } from "./session_head.tsx";

function MessageBox({ opened, session }: { opened: OpenSession; session: SessionSummary }): VNode {
  const { draft: { value: { text } }, uploads, guard, problem, sending } = opened;
  const note = session.wakes ? "" : "It cannot be woken, and gets this when it next checks the Inbox.";
  return (
    <div class="composer">
      <Stops guard={guard} />
      {problem.value && <Failure text={problem.value} />}
      <ReplyBox
        guard={guard}
        uploads={uploads}
        status={<span class="progress">{sending.value ? "Sending…" : note}</span>}
        steers={canSteer(session.machine, [session])}
        send={(now) => sendMessage(opened, now)}
      >
        <ReplyField
          label="Message"
          placeholder={`Write to ${session.name}…`}
          text={text}
          write={(text) => opened.write({ text })}
        />
      </ReplyBox>
    </div>
  );
}

function Shown({ opened, session }: { opened: OpenSession; session: SessionSummary }): VNode {
  const { title, name, since, last_words, asks, prompts, lacks, resume } = session;
  const isLive = opened.live.value !== undefined;
  useLayoutEffect(() => focusDrawn(), []);
  return (
    <>
      <SessionHead session={session} title={title ?? name} isLive={isLive}>
        {isLive && asks && (
          <Button
            icon={Check}
            label="Dismiss"
            chord="resolve"
            isHeld={opened.guard.isFresh.value}
            run={() => dismiss(opened)}
          />
        )}
      </SessionHead>
      <div class="scroll messages" tabIndex={0} role="group" aria-label="Session">
        <article class="message">
          <p class="line byline">
            {last_words ? "Its last words" : "Since"} <Time at={since} clock />
          </p>
          {last_words && <Markdown text={last_words} />}
          {isLive && prompts.map((prompt) => (
            <p key={prompt.id} class="problem">
              <span>{prompt.title}</span>
              <Button label="Open the prompt" run={() => openRow(rowIdOf({ session, prompt }))} />
            </p>
          ))}
          {lacks.map((lack) => <p key={lack} class="warning">{lack}</p>)}
          {!isLive && (
            <p class="warning" role="status">
              This session has closed.{resume &&
                ` This resumes it${session.machine ? ` on ${session.machine}` : ""}:`}
            </p>
          )}
          {!isLive && resume && <Snippet text={resume} />}
        </article>
      </div>
      <MessageBox opened={opened} session={session} />
    </>
  );
}

export function SessionView({ opened }: { opened: OpenSession }): VNode {
  const session = opened.session.value;
  return session
    ? <Shown opened={opened} session={session} />
    : list.value
    ? <Unshown title="This session has closed" />
    : <Loading />;
}
