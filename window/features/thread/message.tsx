import { useComputed } from "@preact/signals";
import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { isDiff } from "../../../core/attachments.ts";
import { isAnswerable } from "../../../core/states.ts";
import type { AgentMessage } from "../../../core/wire.ts";
import { Button, Time } from "../../basics/parts.tsx";
import { Attachments } from "../../parts/files/attachments.tsx";
import { Literal, Markdown, MessageAround } from "../../parts/markdown/markdown.tsx";
import { QuestionCard } from "../../parts/questions/question_card.tsx";
import type { Reading } from "../../state/threads/reading.ts";

/** An agent's message, with each question's card where its block was. */
export function MessageView({ reading, message }: { reading: Reading; message: AgentMessage }): VNode {
  const { drawn, isWhole } = reading.partsOf(message);
  const hidesQuestions = message.questions.some((each) => isAnswerable(each) && !drawn.includes(each));
  const name = useComputed(() => reading.editor.nameOf(message.author)).value;
  return (
    <article class={`message ${message.seq > reading.readSeq ? "fresh" : ""}`} data-seq={message.seq}>
      <p class="line byline">
        <span class="avatar">
          <Bot />
        </span>
        <bdi class="clip">{name}</bdi>
        <Time at={message.created_at} clock />
      </p>
      {/* A diff comes first, so that nobody gives a verdict before they have seen that there is one. */}
      <Attachments files={message.attachments.filter(isDiff)} />
      <MessageAround.Provider value={message}>
        {drawn.map((part, i) =>
          typeof part === "string"
            ? <Markdown key={i} text={part} />
            : (
              <Literal.Provider key={part.key} value={part.literal ?? false}>
                <QuestionCard set={reading} question={part} />
              </Literal.Provider>
            )
        )}
      </MessageAround.Provider>
      {!isWhole && (
        <p class={hidesQuestions ? "hides-questions" : ""}>
          <Button label="Show the whole message" run={() => reading.drawWhole(message.message_id)} />
        </p>
      )}
      <Attachments files={message.attachments.filter((file) => !isDiff(file))} />
    </article>
  );
}
