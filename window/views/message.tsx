import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { splitMessage } from "../../core/text.ts";
import type { AgentMessage } from "../../core/wire.ts";
import type { Editor } from "../state/editor.ts";
import { Attachments } from "./attachments.tsx";
import { Markdown, MessageFiles } from "./markdown.tsx";
import { Time } from "./parts.tsx";
import { QuestionCard } from "./question_card.tsx";

/** An agent's message, with each question's card where its block was. */
export function MessageView(
  { editor, message, fresh }: { editor: Editor; message: AgentMessage; fresh: boolean },
): VNode {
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
        {splitMessage(message).map((part, i) =>
          typeof part === "string"
            ? <Markdown key={i} text={part} />
            : <QuestionCard key={part.key} editor={editor} question={part} />
        )}
      </MessageFiles.Provider>
      <Attachments files={message.attachments} />
    </article>
  );
}
