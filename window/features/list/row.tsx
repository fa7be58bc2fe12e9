import { useComputed } from "@preact/signals";
import { Check, Hourglass } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { usageFacts } from "../../../core/sessions/control.ts";
import { sessionLabel } from "../../../core/sessions/text.ts";
import type { TurnOutcome } from "../../../core/states.ts";
import { count } from "../../../core/text.ts";
import type { Row } from "../../../core/wire.ts";
import { Marked } from "../../basics/marks.tsx";
import { Elapsed, Time } from "../../basics/parts.tsx";
import { About, Standing } from "../../parts/pane/about.tsx";
import { openRow, selectedId } from "../../state/actions/navigation.ts";
import { listedProject, listedQuery } from "../../state/lists/list.ts";
import { sessionIn } from "../../state/lists/sessions.ts";
import { linkTo } from "../../state/place/address.ts";

const FAILURES: Partial<Record<TurnOutcome, string>> = {
  failed: "Its turn failed",
  cut_off: "Its host ended in mid-turn",
};

function Tags({ row }: { row: Row }): VNode | null {
  const { questions: { open, picked, holds_up }, prompts: [prompt] = [], turn } = row;
  const tags = [
    row.away && `${row.machine} is away`,
    prompt ? `At a ${prompt.kind} prompt` : turn && FAILURES[turn.outcome],
    prompt?.answerable === false && "Answer in its terminal",
    open > 1 && count(open, "question"),
    picked > 0 && `${picked} picked, not sent`,
    row.has_draft && "Draft",
    row.undelivered && "Not delivered yet",
  ].filter(Boolean);
  const presence = (row.waiting_on_person || row.undelivered) && !row.away ? row.agent_status : "present";
  if (!tags.length && !holds_up.length && presence === "present") return null;
  return (
    <span class="line tags">
      <Standing status={presence} />
      {holds_up.length > 0 && (
        <span class="holds clip">
          <Hourglass /> Holds up {holds_up.join(", ")}
        </span>
      )}
      {tags.map((tag) => <span class="tag" key={tag}>{tag}</span>)}
    </span>
  );
}

/** What a row's live session is doing, and what it is about to run out of. */
function Live({ threadId }: { threadId: string }): VNode | null {
  const session = useComputed(() => sessionIn(threadId)).value;
  if (!session || session.away) return null;
  const { state, step, step_since, usage } = session;
  return (
    <>
      {state === "working" && step_since && (
        <span class="line step">
          <bdi class="clip">{step}</bdi>
          <Elapsed since={step_since} />
        </span>
      )}
      {usageFacts(usage).map(({ text, isNearlySpent }) =>
        isNearlySpent && <span key={text} class="spent">{text}</span>
      )}
    </>
  );
}

/** Opens the row in the click's own turn, so that no key comes between. Other clicks are the browser's. */
function onClick(event: MouseEvent, id: string): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void openRow(id);
}

export function ThreadRow({ row }: { row: Row }): VNode {
  const { thread_id: thread, kind, author: { name }, match, session_title: title = null } = row;
  const selected = useComputed(() => selectedId.value === thread).value;
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => void (selected && link.current?.scrollIntoView({ block: "nearest" })), [selected]);
  const excerpt = match?.excerpt ?? row.prompts?.[0]?.title ?? row.turn?.error ?? row.last_line;
  return (
    <li>
      <a
        ref={link}
        class={`row ${row.unseen || row.prompts ? "fresh" : ""}`}
        href={linkTo({
          project: listedProject.value,
          q: listedQuery.value,
          thread,
          message: match?.message_id,
        })}
        onClick={(event) => onClick(event, thread)}
        aria-current={selected || undefined}
      >
        <span class="line">
          {row.unseen && <span class="unseen">Unread:</span>}
          {row.resolved_at && <Check role="img" aria-label="Resolved" />}
          <bdi class="subject clip">
            <Marked text={row.subject} />
          </bdi>
          <Time at={row.waiting_since ?? row.last_at} />
        </span>
        <span class="line about">
          <About thread={row} agent={kind === "conversation" ? name : sessionLabel({ name, title })} />
        </span>
        {excerpt && (match || excerpt !== row.subject) && (
          <bdi class="excerpt">
            <Marked text={excerpt} />
          </bdi>
        )}
        <Live threadId={thread} />
        <Tags row={row} />
      </a>
    </li>
  );
}
