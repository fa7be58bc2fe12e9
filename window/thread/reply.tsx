import { User } from "lucide-preact";
import type { VNode } from "preact";
import { answerSummary } from "../../core/answer.ts";
import type { Reply } from "../../core/wire.ts";
import { Attachments } from "../files/attachments.tsx";
import { DeliveryView } from "./delivery.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { Time } from "../ui/parts.tsx";

export function ReplyView({ reply }: { reply: Reply }): VNode {
  return (
    <article class="message reply">
      <p class="line byline">
        <span class="avatar">
          <User />
        </span>
        <bdi>You</bdi>
        <Time at={reply.created_at} clock />
      </p>
      {reply.words && <Markdown text={reply.words} />}
      <Attachments files={reply.attachments} />
      {reply.answers.length > 0 && (
        <dl>
          {reply.answers.map((answer, i) => (
            <div key={i}>
              <dt>
                <Markdown inline text={answer.prompt} />
              </dt>
              <dd>
                <Markdown inline text={answerSummary(answer)} />
                {answer.note && <span class="description">{answer.note}</span>}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {reply.deliveries.map((delivery, i) => <DeliveryView key={i} reply={reply} delivery={delivery} />)}
    </article>
  );
}
