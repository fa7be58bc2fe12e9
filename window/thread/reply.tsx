import { User } from "lucide-preact";
import type { VNode } from "preact";
import { answerSummary } from "../../core/answer.ts";
import { blockQuote, oneLine } from "../../core/text.ts";
import type { Answer, Reply } from "../../core/wire.ts";
import { startParagraph } from "../composer/quote.ts";
import { Attachments } from "../files/attachments.tsx";
import { Literal, Markdown } from "../markdown/markdown.tsx";
import { CommentLink } from "../review/comment_link.tsx";
import { Marked } from "../ui/marks.tsx";
import { Button, Time } from "../ui/parts.tsx";
import { DeliveryView } from "./delivery.tsx";
import type { Editor } from "./editor.ts";

/** The person's own text, which is no Markdown. */
function AsTyped({ text }: { text: string }): VNode {
  return (
    <span class="as-typed" dir="auto">
      <Marked text={text} />
    </span>
  );
}

/** The labels are the agent's Markdown, and the rest is the person's. */
function AnswerView({ answer }: { answer: Answer }): VNode {
  const { prompt, selected, other, text, note } = answer;
  const typed = other ?? text;
  return (
    <div>
      <dt>
        <Markdown inline text={prompt} />
      </dt>
      <dd>
        {(selected.length > 0 || !typed) && (
          <Markdown
            inline
            text={answerSummary({ ...answer, other: "" })}
          />
        )}
        {selected.length > 0 && typed && ", "}
        {typed && <AsTyped text={typed} />}
        {answer.remember && <span class="tag accent">Remembered</span>}
        {note && (
          <span class="description">
            <AsTyped text={note} />
          </span>
        )}
      </dd>
    </div>
  );
}

/** Where its message is folded away, an answer is taken for an agent's Markdown. */
function isLiteral({ agentMessages }: Editor, { key }: Answer): boolean {
  return agentMessages.peek().some(({ questions }) =>
    questions.some((each) => each.key === key && each.literal)
  );
}

/** Starts a follow-up to those who got the reply. */
function correct(editor: Editor, reply: Reply): void {
  const said = [
    reply.words,
    ...reply.answers.map(answerSummary),
    ...reply.comments?.map(({ text }) => text) ?? [],
    ...reply.attachments.map(({ name }) => name),
  ];
  startParagraph(
    editor,
    `Correction to my reply:\n${blockQuote(oneLine(said.filter(Boolean).join("; "), 200))}`,
  );
  editor.unsent.write({ written_for: { ...editor.unsent.inView(), post: reply.message_id } });
}

export function ReplyView({ editor, reply }: { editor: Editor; reply: Reply }): VNode {
  return (
    <article class="message reply">
      <p class="line byline">
        <span class="avatar">
          <User />
        </span>
        <bdi>You</bdi>
        <Time at={reply.created_at} clock />
        <Button look="quiet" label="Correct this" run={() => correct(editor, reply)} />
      </p>
      {reply.words && <AsTyped text={reply.words} />}
      <Attachments files={reply.attachments} />
      {reply.answers.length > 0 && (
        <dl>
          {reply.answers.map((answer, i) => (
            <Literal.Provider key={i} value={isLiteral(editor, answer)}>
              <AnswerView answer={answer} />
            </Literal.Provider>
          ))}
        </dl>
      )}
      {reply.comments && (
        <dl>
          {reply.comments.map((comment, i) => (
            <div key={i}>
              <dt>
                <CommentLink editor={editor} comment={comment} />
              </dt>
              <dd>
                <AsTyped text={comment.text} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {reply.deliveries.map((delivery, i) => (
        <DeliveryView key={i} machine={editor.machine} reply={reply} delivery={delivery} />
      ))}
    </article>
  );
}
