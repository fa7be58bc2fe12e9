import { useSignal } from "@preact/signals";
import { ArrowLeft, Check, ChevronsUpDown, GitBranch, RotateCcw, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isAnswerable } from "../../core/states.ts";
import { count } from "../../core/text.ts";
import { isReply, type Message } from "../../core/wire.ts";
import { deleteThread, reopen, resolve } from "./actions.ts";
import type { Editor } from "./editor.ts";
import { open } from "../navigation/navigation.ts";
import { Composer } from "../composer/composer.tsx";
import { MessageView } from "./message.tsx";
import { Button, Presence } from "../ui/parts.tsx";
import { QuoteButton } from "../composer/quote_button.tsx";
import { ReplyView } from "./reply.tsx";

/** The last messages always show, as context. */
const NEVER_FOLDED = 3;

function needsPerson(message: Message): boolean {
  return isReply(message)
    ? message.deliveries.some(({ status }) => status !== "delivered" && status !== "queued")
    : message.questions.some(isAnswerable);
}

function Header({ editor }: { editor: Editor }): VNode {
  const { subject, project, resolved_by, agent_status } = editor.thread.value;
  const { name, branch, worktree } = editor.target.value.author;
  const hasClosed = editor.thread.value.messages.some(({ questions }) =>
    questions.some(({ state }) => state === "closed")
  );
  return (
    <header class="head">
      <span class="back">
        <Button look="icon" icon={ArrowLeft} label="Back to the list" run={() => open(null)} />
      </span>
      <div class="titles">
        <h2 dir="auto">{subject}</h2>
        <p class="line about">
          <bdi class="project clip" title={project.root}>{project.name}</bdi>
          {branch && (
            <span class="clip" title={worktree}>
              <GitBranch /> {branch}
            </span>
          )}
          <bdi class="clip">{name}</bdi>
          {resolved_by
            ? <span class="tag">Resolved by {resolved_by === "agent" ? "the agent" : "you"}</span>
            : <Presence status={agent_status} />}
        </p>
      </div>
      {!resolved_by && hasClosed && (
        <Button
          icon={RotateCcw}
          label="Reopen questions"
          run={() => reopen(editor.id)}
        />
      )}
      {resolved_by === "person"
        ? <Button icon={RotateCcw} label="Reopen" run={() => reopen(editor.id)} />
        : <Button icon={Check} label="Resolve" hint="e" run={() => resolve(editor)} />}
      <Button look="icon" icon={Trash2} label="Delete thread" run={() => deleteThread(editor)} />
    </header>
  );
}

export function ThreadView({ editor }: { editor: Editor }): VNode {
  const { messages } = editor.thread.value;
  const readSeq = editor.readSeq.value;
  const unfolded = useSignal(false);
  // Settled when the thread opens, so that nothing folds away while it is being read.
  const folded = useMemo(() => {
    const read = messages.slice(0, -NEVER_FOLDED).filter((message) =>
      message.seq <= readSeq && !needsPerson(message)
    );
    return new Set(read.length > 1 ? read.map((message) => message.message_id) : []);
  }, []);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const start = scroller.current?.querySelector(".message:has(.question.active), .message.fresh") ??
      scroller.current?.querySelector(".message:last-of-type");
    start?.scrollIntoView({ block: "start" });
  }, []);

  return (
    <>
      <Header editor={editor} />
      <div class="scroll messages" ref={scroller} tabIndex={0} role="group" aria-label="Messages">
        {folded.size > 0 && !unfolded.value && (
          <Button
            look="quiet"
            icon={ChevronsUpDown}
            label={`Show ${count(folded.size, "earlier message")}`}
            run={() => unfolded.value = true}
          />
        )}
        {messages.filter(({ message_id }) => unfolded.value || !folded.has(message_id)).map((message) =>
          isReply(message) ? <ReplyView key={message.message_id} reply={message} /> : (
            <MessageView
              key={message.message_id}
              editor={editor}
              message={message}
              fresh={message.seq > readSeq}
            />
          )
        )}
      </div>
      <Composer editor={editor} />
      <QuoteButton editor={editor} />
    </>
  );
}
