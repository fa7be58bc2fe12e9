import { useComputed } from "@preact/signals";
import { Check, GitBranch, Hourglass, Search, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LIMITS } from "../../core/limits.ts";
import { count } from "../../core/text.ts";
import type { Row } from "../../core/wire.ts";
import { deleteProject } from "../thread/actions.ts";
import { listedQuery, projectId, projects, query, sections, showMore } from "./list.ts";
import { filter, noteOrder, selectedId, threadLink } from "../navigation/navigation.ts";
import { NoResults } from "../empty_screens.tsx";
import { Button, Key, Presence, Time } from "../ui/parts.tsx";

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

function ThreadRow({ row }: { row: Row }): VNode {
  const selected = useComputed(() => selectedId.value === row.thread_id).value;
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (selected) link.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  const { author, project } = row;
  return (
    <li>
      <a
        ref={link}
        class={`row ${row.unseen ? "fresh" : ""}`}
        href={threadLink(row.thread_id)}
        aria-current={selected || undefined}
      >
        <span class="line">
          {row.unseen && <span class="unseen">Unread:</span>}
          {row.resolved_at && <Check role="img" aria-label="Resolved" />}
          <bdi class="subject clip">{row.subject}</bdi>
          <Time at={row.last_at} />
        </span>
        <span class="line about">
          <bdi class="project clip">{project.name}</bdi>
          {author.branch && (
            <span class="clip">
              <GitBranch /> {author.branch}
            </span>
          )}
          <bdi class="clip">{author.name}</bdi>
        </span>
        <Tags row={row} />
      </a>
    </li>
  );
}

function SearchBar(): VNode {
  const project = projects.value.find(({ id }) => id === projectId.value);
  return (
    <div class="bar">
      <label class="search">
        <Search />
        <input
          id="search"
          type="search"
          aria-label="Search"
          placeholder={project ? `Search ${project.name}` : "Search"}
          autocomplete="off"
          maxLength={LIMITS.name}
          value={query.value}
          onInput={({ currentTarget }) => filter({ q: currentTarget.value })}
          onKeyDown={({ key, isComposing, currentTarget }) =>
            key === "Enter" && !isComposing && currentTarget.blur()}
        />
        <Key>/</Key>
      </label>
      {project && (
        <Button
          look="icon"
          icon={Trash2}
          label="Delete project"
          run={() => deleteProject(project)}
        />
      )}
    </div>
  );
}

export function List(): VNode {
  return (
    <section class="list" aria-label="Threads">
      <SearchBar />
      <div class="scroll">
        {sections.value.map(({ id, label, total, threads, next }) => (
          <div key={id} class={`section ${id}`}>
            <h2>
              {label} <span class="count">{total}</span>
            </h2>
            <ul>{threads.map((row) => <ThreadRow key={row.thread_id} row={row} />)}</ul>
            {next && (
              <Button
                look="quiet"
                label={`Show more (${total - threads.length} left)`}
                run={() => showMore(id).then(noteOrder)}
              />
            )}
          </div>
        ))}
        {listedQuery.value && !sections.value.length && <NoResults query={listedQuery.value} />}
      </div>
    </section>
  );
}
