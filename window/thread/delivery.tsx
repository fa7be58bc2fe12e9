/** The truth under a reply: whether its agent has it, and what the person can do if not. */
import { BellOff, CheckCheck, CircleHelp, Clock, ListEnd, type LucideIcon, UserX } from "lucide-preact";
import type { VNode } from "preact";
import { deliveryText, NEEDS_TAKE_OVER } from "../../core/delivery/status.ts";
import { takeOverLine } from "../../core/reply_text.ts";
import type { Delivery, DeliveryStatus, Reply } from "../../core/wire.ts";
import { post } from "../connection/api.ts";
import { copy } from "../ui/overlays.ts";
import { Button, Snippet, Time } from "../ui/parts.tsx";

const ICONS: Record<DeliveryStatus, LucideIcon> = {
  delivered: CheckCheck,
  turn: Clock,
  queued: ListEnd,
  no_wake: BellOff,
  gone: UserX,
  unconfirmed: CircleHelp,
};

export function DeliveryView(
  { reply, delivery }: { reply: Reply; delivery: Delivery },
): VNode {
  const { to, status, at } = delivery;
  const Icon = ICONS[status];
  return (
    <div class={`delivery ${status}`}>
      <p>
        <Icon />
        <span title={`Session ${to.session}`}>
          {deliveryText(delivery)}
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
      {NEEDS_TAKE_OVER.includes(status) && <Snippet text={takeOverLine(reply.thread_id)} />}
    </div>
  );
}
