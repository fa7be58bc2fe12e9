/** What a conversation ends with: how its session stands, and the prompts that it is stopped at. */
import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { whyNot } from "../../../core/sessions/control.ts";
import { Button, Elapsed, Snippet } from "../../basics/parts.tsx";
import { resume, resuming } from "../../state/actions/start.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { PromptView } from "./prompt_view.tsx";
import { Steps } from "./steps.tsx";

export function ResumeButton({ threadId }: { threadId: string }): VNode {
  const isHeld = resuming.value.has(threadId);
  return (
    <Button
      icon={Play}
      label={isHeld ? "Resuming…" : "Resume"}
      isHeld={isHeld}
      run={() => resume(threadId)}
    />
  );
}

export function Present({ reading }: { reading: Reading }): VNode {
  const {
    session: { value: session },
    editor: { id, machine, thread: { value: { resume, agent_status } } },
  } = reading;
  const notes = [
    ...session?.lacks ?? [],
    ...session?.wakes === false
      ? ["It cannot be woken, and gets your words when it next checks the Inbox."]
      : [],
  ];
  return (
    <>
      <div class="message present">
        {notes.map((note) => <p key={note} class="warning">{note}</p>)}
        {session?.can.includes("steps") && !session.away && <Steps key={session.id} session={session} />}
        {session?.state === "working" && (
          <p class="count">
            Working for <Elapsed since={session.turn_since ?? session.since} />…{" "}
            {whyNot(session, "interrupt")}
          </p>
        )}
        {agent_status === "gone" && (
          <div class="warning" role="status">
            <span>
              This session has closed.{resume &&
                ` Resume it here, or in a terminal${machine ? ` on ${machine}` : ""}:`}
            </span>
            {resume && <ResumeButton threadId={id} />}
          </div>
        )}
        {resume && <Snippet text={resume} />}
      </div>
      {reading.prompts.value.map((prompt) => <PromptView key={prompt.id} {...{ reading, prompt }} />)}
    </>
  );
}
