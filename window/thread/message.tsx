import { useSignal } from "@preact/signals";
import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { splitMessage } from "../../core/prose.ts";
import type { AgentMessage, Question } from "../../core/wire.ts";
import type { Editor } from "./editor.ts";
import { Attachments } from "../files/attachments.tsx";
import { Markdown, MessageFiles, SHOWN_AT_FIRST } from "../markdown/markdown.tsx";
import { Button, Time } from "../ui/parts.tsx";
import { QuestionCard } from "../questions/question_card.tsx";

/** What a part costs to draw, counted in characters of prose. */
function weightOf(part: string | Question): number {
  return typeof part === "string" ? part.length : JSON.stringify(part).length / 2;
}

/** An agent's message, with each question's card where its block was. */
export function MessageView(
  { editor, message, fresh }: { editor: Editor; message: AgentMessage; fresh: boolean },
): VNode {
  const whole = useSignal(false);
  const parts = splitMessage(message);
  let left = SHOWN_AT_FIRST;
  const last = whole.value ? -1 : parts.findIndex((part) => (left -= weightOf(part)) < 0);
  const shown = last < 0 ? parts : parts.slice(0, last + 1);
  return (
    <article class={`message ${fresh ? "fresh" : ""}`}>
      <p class="line byline">
        <span class="avatar">
          <Bot />
        </span>
        <bdi class="clip">{message.author.name}</bdi>
        <Time at={message.created_at} clock />
      </p>
      <MessageFiles.Provider value={message.attachments}>
        {shown.map((part, i) =>
          typeof part === "string"
            ? <Markdown key={i} text={part} />
            : <QuestionCard key={part.key} editor={editor} question={part} />
        )}
      </MessageFiles.Provider>
      {shown.length < parts.length && (
        <Button
          label="Show the whole message"
          run={() => whole.value = true}
        />
      )}
      <Attachments files={message.attachments} />
    </article>
  );
}
