import { useComputed } from "@preact/signals";
import { Check, GitBranch, Hourglass } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../../core/text.ts";
import type { Row } from "../../core/wire.ts";
import { linkTo } from "../navigation/address.ts";
import { open, selectedId } from "../navigation/navigation.ts";
import { Marked } from "../ui/marks.tsx";
import { Presence, Time } from "../ui/parts.tsx";
import { listedProject, listedQuery } from "./list.ts";
import { labelOf } from "./projects.ts";

function Tags({ row }: { row: Row }): VNode | null {
  const { open, picked, holds_up } = row.questions;
  const tags = [
    open > 1 && count(open, "question"),
    picked > 0 && `${picked} picked, not sent`,
    row.has_draft && "Draft",
    row.undelivered && "Not delivered yet",
  ].filter(Boolean);
  const presence = row.waiting_on_person || row.undelivered ? row.agent_status : "present";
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

/** Opens the thread in the click's own turn, so that no key comes between. Other clicks are the browser's. */
function onClick(event: MouseEvent, id: string): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void open(id);
}

export function ThreadRow({ row }: { row: Row }): VNode {
  const selected = useComputed(() => selectedId.value === row.thread_id).value;
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (selected) link.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  const { thread_id: thread, author, project, match } = row;
  const label = useComputed(() => labelOf(project)).value;
  return (
    <li>
      <a
        ref={link}
        class={`row ${row.unseen ? "fresh" : ""}`}
        href={linkTo({
          project: listedProject.value,
          q: listedQuery.value,
          thread,
          message: match?.message_id ?? "",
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
          <bdi class="project clip">{label}</bdi>
          {author.branch && (
            <span class="clip">
              <GitBranch /> {author.branch}
            </span>
          )}
          <bdi class="clip">{author.name}</bdi>
        </span>
        {match && (
          <bdi class="excerpt">
            <Marked text={match.excerpt} />
          </bdi>
        )}
        <Tags row={row} />
      </a>
    </li>
  );
}
