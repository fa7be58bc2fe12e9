/** The truth under a reply: whether its agent has it, and what the person can do if not. */
import { BellOff, CheckCheck, CircleHelp, Clock, ListEnd, type LucideIcon, UserX } from "lucide-preact";
import type { VNode } from "preact";
import { deliveryText, NEEDS_TAKE_OVER } from "../../../core/delivery/status.ts";
import { takeOverLine } from "../../../core/reply_text.ts";
import type { ResendRequest } from "../../../core/requests.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { oneLine } from "../../../core/text.ts";
import type { DeliveryStatus, Reply, ShownDelivery } from "../../../core/wire.ts";
import { copy } from "../../basics/overlays.ts";
import { Button, Snippet, Time } from "../../basics/parts.tsx";
import { resuming } from "../../state/actions/start.ts";
import { call } from "../../state/connection/api.ts";
import { canSteer, sessionsOn } from "../../state/lists/sessions.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { ResumeButton } from "./present.tsx";

const ICONS: Record<DeliveryStatus, LucideIcon> = {
  delivered: CheckCheck,
  turn: Clock,
  queued: ListEnd,
  no_wake: BellOff,
  gone: UserX,
  unconfirmed: CircleHelp,
};

/** Enough to tell any two sessions apart. */
function describe({ name, subject, project, branch, session }: SessionSummary): string {
  const what = subject === name ? name : `${name}: ${oneLine(subject, 50)}`;
  return `${what} (${[project.name, branch, oneLine(session.slice(-4), 4)].filter(Boolean).join(", ")})`;
}

export function DeliveryView(
  { editor, reply, delivery }: { editor: Editor; reply: Reply; delivery: ShownDelivery },
): VNode {
  const [{ machine }, { to, status, at, resume }] = [editor, delivery];
  const resend = (body: ResendRequest = {}): Promise<unknown> =>
    call("POST /messages/:id/resend", { id: reply.message_id, machine, body });
  const isIdle = sessionsOn(machine).some(({ session, state }) => session === to.session && state === "idle");
  const Icon = ICONS[status];
  const isOwn = editor.thread.value.author.session === to.session;
  if (status === "gone" && isOwn && editor.isConversation && resuming.value.has(editor.id)) {
    return (
      <div class="delivery turn">
        <p>
          <Clock />Waiting for {to.name} to resume
        </p>
      </div>
    );
  }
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
        {status === "turn" && !delivery.now && canSteer(machine, [to]) && (
          <Button
            look="quiet"
            label="Send now"
            run={() => resend({ now: true })}
          />
        )}
        {(status === "unconfirmed" || status === "queued") && (
          <>
            <Button look="quiet" label="Resend" run={() => resend()} />
            <Button look="quiet" label="Copy" run={() => copy(reply.body)} />
          </>
        )}
      </p>
      {status === "turn" && isIdle && (
        <p class="belated">
          The session is idle, and has not taken this. After Esc, a host may wait until you type in its
          terminal.
        </p>
      )}
      {machine && NEEDS_TAKE_OVER.includes(status) && <p>On {machine}:</p>}
      {NEEDS_TAKE_OVER.includes(status) && <Snippet text={takeOverLine(reply.thread_id)} />}
      {resume && !(isOwn && editor.isConversation) && <Snippet text={resume} />}
      {status === "gone" && (
        <p>
          {resume && isOwn && !editor.isConversation && <ResumeButton threadId={editor.id} />}
          {sessionsOn(machine).filter(({ wakes }) => wakes).map((session) => (
            <Button
              key={session.id}
              label={`Send to ${describe(session)}`}
              run={() => resend({ to: session.id })}
            />
          ))}
        </p>
      )}
    </div>
  );
}
