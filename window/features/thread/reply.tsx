import { User } from "lucide-preact";
import type { VNode } from "preact";
import { answerSummary } from "../../../core/answer.ts";
import type { Answer, Reply, Typed } from "../../../core/wire.ts";
import { Marked } from "../../basics/marks.tsx";
import { Button } from "../../basics/parts.tsx";
import { Attachments } from "../../parts/files/attachments.tsx";
import { focusReply } from "../../parts/focus/focus.ts";
import { Literal, Markdown } from "../../parts/markdown/markdown.tsx";
import { correctAnswer, correctComment, correctWords } from "../../state/threads/correction.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { Byline } from "./byline.tsx";
import { CommentLink } from "./comment_link.tsx";
import { DeliveryView } from "./delivery.tsx";

/** The person's own text, which is no Markdown. */
function AsTyped({ text }: { text: string }): VNode {
  return (
    <span class="as-typed" dir="auto">
      <Marked text={text} />
    </span>
  );
}

function CorrectButton({ begin }: { begin(): Promise<void> }): VNode {
  return <Button look="quiet" label="Correct this" run={() => begin().then(focusReply)} />;
}

/** The labels are the agent's Markdown, and the rest is the person's. */
function AnswerView({ editor, answer }: { editor: Editor; answer: Reply["answers"][number] }): VNode {
  const { prompt, selected, other, text, note } = answer;
  const typed = other ?? text;
  return (
    <div>
      <dt>
        <Markdown inline text={prompt} />
        <CorrectButton begin={() => correctAnswer(editor, answer)} />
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

export function TypedView({ post }: { post: Typed }): VNode {
  return (
    <article class="message reply">
      <Byline icon={User} name="You, in the terminal" at={post.created_at} />
      <AsTyped text={post.body} />
    </article>
  );
}

export function ReplyView({ editor, reply }: { editor: Editor; reply: Reply }): VNode {
  return (
    <article class="message reply">
      <Byline icon={User} name="You" at={reply.created_at}>
        {(reply.words || reply.attachments.length > 0) && (
          <CorrectButton begin={() => correctWords(editor, reply)} />
        )}
      </Byline>
      {reply.words && <AsTyped text={reply.words} />}
      <Attachments files={reply.attachments} />
      {reply.answers.length > 0 && (
        <dl>
          {reply.answers.map((answer, i) => (
            <Literal.Provider key={i} value={isLiteral(editor, answer)}>
              <AnswerView editor={editor} answer={answer} />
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
                <CorrectButton begin={() => correctComment(editor, comment)} />
              </dt>
              <dd>
                <AsTyped text={comment.text} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {reply.deliveries.map((delivery, i) => (
        <DeliveryView key={i} editor={editor} reply={reply} delivery={delivery} />
      ))}
    </article>
  );
}
