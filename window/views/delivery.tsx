/** The truth under a reply: whether its agent has it, and what the person can do if not. */
import { BellOff, CheckCheck, CircleHelp, Clock, ListEnd, type LucideIcon, UserX } from "lucide-preact";
import type { VNode } from "preact";
import { takeOverLine } from "../../core/reply_text.ts";
import type { Delivery, DeliveryStatus, Reply } from "../../core/wire.ts";
import { post } from "../state/api.ts";
import { copy } from "../state/overlays.ts";
import { Button, Snippet, Time } from "./parts.tsx";

const STATUSES: Record<DeliveryStatus, { icon: LucideIcon; text(agent: string): string }> = {
  delivered: { icon: CheckCheck, text: (agent) => `Delivered to ${agent}` },
  turn: { icon: Clock, text: (agent) => `Waiting for ${agent}'s turn to end` },
  queued: { icon: ListEnd, text: () => "Queued in Codex, which runs it when the session is idle" },
  no_wake: {
    icon: BellOff,
    text: (agent) =>
      `${agent} cannot be woken. It gets this when it next checks the Inbox, or when you paste this into it:`,
  },
  gone: {
    icon: UserX,
    text: (agent) => `${agent}'s session has gone. Resume it, or paste this into any agent:`,
  },
  unconfirmed: { icon: CircleHelp, text: (agent) => `Not confirmed: ${agent} may or may not have this` },
};

export function DeliveryView(
  { reply, delivery: { to, status, at } }: { reply: Reply; delivery: Delivery },
): VNode {
  const { icon: Icon, text } = STATUSES[status];
  return (
    <div class={`delivery ${status}`}>
      <p>
        <Icon />
        <span title={`Session ${to.session}`}>
          {text(to.name)}
          {status === "delivered" && (
            <>
              , <Time at={at} clock />
            </>
          )}
        </span>
        {(status === "unconfirmed" || status === "queued") && (
          <>
            <Button look="quiet" label="Resend" run={() => post(`messages/${reply.message_id}/resend`)} />
            <Button look="quiet" label="Copy" run={() => copy(reply.body)} />
          </>
        )}
      </p>
      {(status === "gone" || status === "no_wake") && <Snippet text={takeOverLine(reply.thread_id)} />}
    </div>
  );
}
