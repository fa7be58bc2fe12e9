import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { splitLines } from "../../core/text.ts";
import type { AgentMessage } from "../../core/wire.ts";
import type { Editor } from "../state/editor.ts";
import { Markdown } from "./markdown.tsx";
import { Time } from "./parts.tsx";
import { QuestionCard } from "./question_card.tsx";

/** An agent's message, with each question's card where its block was. */
export function MessageView(
  { editor, message, fresh }: { editor: Editor; message: AgentMessage; fresh: boolean },
): VNode {
  const lines = splitLines(message.body);
  const parts: VNode[] = [];
  let from = 0;
  const prose = (to?: number): void => {
    const text = lines.slice(from, to).join("\n");
    if (text.trim()) parts.push(<Markdown key={from} text={text} />);
  };
  for (const question of message.questions) {
    prose(question.first_line - 1);
    parts.push(<QuestionCard key={question.key} editor={editor} question={question} />);
    from = question.last_line;
  }
  prose();
  return (
    <article class={`message ${fresh ? "fresh" : ""}`}>
      <p class="line byline">
        <span class="avatar">
          <Bot />
        </span>
        <bdi class="clip">{message.author.name}</bdi>
        <Time at={message.created_at} clock />
      </p>
      {parts}
    </article>
  );
}
