import { useComputed } from "@preact/signals";
import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { isDiff } from "../../../core/attachments.ts";
import { turnText } from "../../../core/sessions/text.ts";
import { isAnswerable, isFailure } from "../../../core/states.ts";
import type { AgentMessage, Turn } from "../../../core/wire.ts";
import { Button } from "../../basics/parts.tsx";
import { Attachments } from "../../parts/files/attachments.tsx";
import { Literal, Markdown, MessageAround } from "../../parts/markdown/markdown.tsx";
import { QuestionCard } from "../../parts/questions/question_card.tsx";
import { carryOn } from "../../state/actions/on_threads.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { Byline } from "./byline.tsx";

/** How a turn ended, unless it simply finished. */
function Outcome(
  { reading: { editor, session }, post, turn }: { reading: Reading; post: AgentMessage; turn: Turn },
): VNode | null {
  if (turn.outcome === "finished") return null;
  const canGoOn = isFailure(turn.outcome) && session.value && editor.endedTurn === post;
  return (
    <p class={isFailure(turn.outcome) ? "problem" : "count"}>
      <span dir="auto">{turnText(turn)}</span>
      {canGoOn && <Button label="Carry on" run={() => carryOn(editor, post)} />}
    </p>
  );
}

/** An agent's message or the last words of its turn, with each question's card where its block was. */
export function MessageView({ reading, message }: { reading: Reading; message: AgentMessage }): VNode {
  const { drawn, isWhole } = reading.partsOf(message);
  const hidesQuestions = message.questions.some((each) => isAnswerable(each) && !drawn.includes(each));
  const name = useComputed(() => reading.editor.nameOf(message.author)).value;
  const isOwn = reading.editor.agentMessages.peek().includes(message);
  return (
    <article
      class={`message ${message.seq > reading.readSeq && !message.turn ? "fresh" : ""}`}
      data-seq={isOwn ? message.seq : undefined}
    >
      <Byline icon={Bot} name={name} at={message.created_at} />
      {/* A diff comes first, so that nobody gives a verdict before they have seen that there is one. */}
      <Attachments files={message.attachments.filter(isDiff)} />
      <MessageAround.Provider value={message}>
        {drawn.map((part, i) =>
          typeof part === "string"
            ? <Markdown key={i} text={part} />
            : (
              <Literal.Provider key={part.key} value={part.literal ?? false}>
                <QuestionCard reading={reading} question={part} />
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
      {message.turn && <Outcome reading={reading} post={message} turn={message.turn} />}
    </article>
  );
}
