import { Check, Hourglass } from "lucide-preact";
import type { VNode } from "preact";
import { sessionLabel } from "../../../core/sessions/text.ts";
import { count } from "../../../core/text.ts";
import type { Row } from "../../../core/wire.ts";
import { Marked } from "../../basics/marks.tsx";
import { Presence } from "../../basics/parts.tsx";
import { About } from "../../parts/pane/head.tsx";
import { RowLink } from "./row_link.tsx";

function Tags({ row }: { row: Row }): VNode | null {
  const { open, picked, holds_up } = row.questions;
  const tags = [
    row.away && `${row.machine} is away`,
    open > 1 && count(open, "question"),
    picked > 0 && `${picked} picked, not sent`,
    row.has_draft && "Draft",
    row.undelivered && "Not delivered yet",
  ].filter(Boolean);
  const presence = (row.waiting_on_person || row.undelivered) && !row.away ? row.agent_status : "present";
  if (!tags.length && !holds_up.length && presence === "present") return null;
  return (
    <span class="line tags">
      <Presence status={presence} />
      {holds_up.length > 0 && (
        <span class="holds clip">
          <Hourglass /> Holds up {holds_up.join(", ")}
        </span>
      )}
      {tags.map((tag) => <span class="tag" key={tag}>{tag}</span>)}
    </span>
  );
}

export function ThreadRow({ row }: { row: Row }): VNode {
  const { thread_id, author, project, match, session_title: title = null } = row;
  return (
    <RowLink
      id={thread_id}
      subject={row.subject}
      mark={row.resolved_at
        ? <Check role="img" aria-label="Resolved" />
        : row.unseen && <span class="unseen">Unread:</span>}
      at={row.waiting_since ?? row.last_at}
      about={
        <About project={project} branch={author.branch} agent={sessionLabel({ name: author.name, title })} />
      }
      isFresh={row.unseen}
      message={match?.message_id}
    >
      {match && (
        <bdi class="excerpt">
          <Marked text={match.excerpt} />
        </bdi>
      )}
      <Tags row={row} />
    </RowLink>
  );
}
