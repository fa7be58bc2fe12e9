/** One live session: how it stands, its last words, and a box to write to it. */
import { Check, Paperclip } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { chooseFiles, useDroppedFiles } from "../composer/attaching.ts";
import { UploadList } from "../composer/upload_list.tsx";
import { Closed, Loading } from "../empty_screens.tsx";
import { Attachments } from "../files/attachments.tsx";
import { enterThread } from "../input/focus.ts";
import { SEND_KEY } from "../input/key_help.tsx";
import { list } from "../list/list.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { open } from "../navigation/navigation.ts";
import { Button, Failure, Snippet, Time } from "../ui/parts.tsx";
import { dismiss, sendMessage } from "./actions.ts";
import type { OpenSession } from "./open_session.ts";
import { SessionHead } from "./session_head.tsx";
import { canSteer, rowIdOf } from "./sessions.ts";

function MessageBox({ opened, session }: { opened: OpenSession; session: SessionSummary }): VNode {
  const { draft: { value: { text, attachments } }, uploads, problem, sending } = opened;
  useDroppedFiles(uploads);
  const note = session.wakes ? "" : "It cannot be woken, and gets this when it next checks the Inbox.";
  return (
    <div class="composer">
      {problem.value && <Failure text={problem.value} />}
      <div class="box">
        <textarea
          id="reply"
          rows={1}
          dir="auto"
          aria-label="Message"
          placeholder={`Write to ${session.name}…`}
          value={text}
          onInput={({ currentTarget }) => opened.write({ text: currentTarget.value })}
        />
        <Attachments
          files={attachments}
          remove={(at) => opened.write({ attachments: attachments.toSpliced(at, 1) })}
        />
        <UploadList uploads={uploads} />
        <div class="line">
          <span class="progress">{sending.value ? "Sending…" : note}</span>
          <Button look="icon" icon={Paperclip} label="Attach a file" run={() => chooseFiles(uploads)} />
          {canSteer(session.machine, [session]) && (
            <Button
              label="Send now"
              run={() => sendMessage(opened, true)}
            />
          )}
          <Button look="primary" label="Send" hint={SEND_KEY} run={() => sendMessage(opened, false)} />
        </div>
      </div>
    </div>
  );
}

function Shown({ opened, session }: { opened: OpenSession; session: SessionSummary }): VNode {
  const { title, name, since, last_words, asks, prompts, lacks, resume } = session;
  const isLive = opened.live.value !== undefined;
  useLayoutEffect(() => enterThread(), []);
  return (
    <>
      <SessionHead session={session} title={title ?? name} isLive={isLive}>
        {isLive && asks && <Button icon={Check} label="Dismiss" hint="e" run={() => dismiss(opened)} />}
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
              <Button label="Open the prompt" run={() => open(rowIdOf({ session, prompt }))} />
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
    ? <Closed what="session" />
    : <Loading />;
}
