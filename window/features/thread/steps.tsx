/** The steps of a session's turn, a line each. Those of a turn that is over are folded into one line. */
import { useSignal } from "@preact/signals";
import { Check, CircleX, LoaderCircle, type LucideIcon, MessageSquare } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Step } from "../../../core/sessions/report.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { count, printable } from "../../../core/text.ts";
import { Failure } from "../../basics/parts.tsx";
import { stepsOf } from "../../state/threads/steps.ts";

const ICONS: Record<Step["state"], LucideIcon> = { running: LoaderCircle, done: Check, failed: CircleX };

function StepView({ step: { kind, state, title, detail } }: { step: Step }): VNode {
  const [Icon, isOpen] = [kind === "text" ? MessageSquare : ICONS[state], useSignal(false)];
  return (
    <details class={`step ${state}`} onToggle={({ currentTarget }) => isOpen.value = currentTarget.open}>
      <summary class="line">
        <Icon role="img" aria-label={kind === "text" ? "said" : state} />
        <bdi class="clip">{title}</bdi>
      </summary>
      {isOpen.value && <pre>{printable(detail) || "Its host tells no more."}</pre>}
    </details>
  );
}

export function Steps(
  { session: { id, steps_cursor, turn_since } }: { session: SessionSummary },
): VNode | null {
  const { last, failure, refresh } = useMemo(() => stepsOf(id), []);
  useLayoutEffect(() => void refresh(), [steps_cursor]);
  const { steps = [], left_out = 0 } = last.value ?? {};
  return (
    <details class="steps" open={turn_since !== null} hidden={!steps.length && !failure.value}>
      <summary class="count">
        {count(steps.length + left_out, "step")}
        {left_out > 0 && `, of which the last ${steps.length} are kept`}
      </summary>
      {steps.map((step) => <StepView key={step.id} step={step} />)}
      {failure.value && <Failure text={`Its steps could not be read. ${failure.value}`} retry={refresh} />}
    </details>
  );
}
