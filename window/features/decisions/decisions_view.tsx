/** The decisions of one project, or of all. */
import { Pencil, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { lateText } from "../../../core/machines/text.ts";
import { count } from "../../../core/text.ts";
import type { Decision } from "../../../core/wire.ts";
import { attempt } from "../../basics/overlays.ts";
import { Button, Failure, SearchField, Time } from "../../basics/parts.tsx";
import { list } from "../../state/lists/list.ts";
import { labelOf, projects } from "../../state/lists/projects.ts";
import { go, linkTo, projectId } from "../../state/place/address.ts";
import {
  addDecision,
  deleteDecision,
  limit,
  listed,
  PAGE,
  rewordDecision,
  search,
  type,
  typed,
} from "./decisions.ts";

/** A decision is one line, so Enter saves it. With `cancel`, it is for one that exists, and takes the focus. */
function Editing({ id, save, cancel }: { id: string; save(): Promise<void>; cancel?(): void }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => cancel && field.current?.focus(), []);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    void attempt(save);
  }
  return (
    <div class="line editing">
      <textarea
        ref={field}
        rows={1}
        dir="auto"
        aria-label={cancel ? "Decision" : "New decision"}
        placeholder="Add a decision…"
        value={typed.value[id] ?? ""}
        onInput={({ currentTarget }) => type(id, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Button look="primary" label={cancel ? "Save" : "Add"} run={save} />
      {cancel && <Button label="Cancel" run={cancel} />}
    </div>
  );
}

function DecisionRow({ decision }: { decision: Decision }): VNode {
  const { id, text, at, project, thread_id } = decision;
  return (
    <li>
      {typed.value[id] === undefined
        ? <p dir="auto">{text}</p>
        : <Editing id={id} save={() => rewordDecision(decision)} cancel={() => type(id, undefined)} />}
      <div class="line about">
        {!projectId.value && <bdi class="project clip">{labelOf(project)}</bdi>}
        <Time at={at} />
        {thread_id && (
          <a class="link" href={linkTo({ project: projectId.value, thread: thread_id })}>Its thread</a>
        )}
        <Button look="icon" icon={Pencil} label="Reword" run={() => type(id, typed.value[id] ?? text)} />
        <Button look="icon" icon={Trash2} label="Delete" run={() => deleteDecision(decision)} />
      </div>
    </li>
  );
}

export function DecisionsView(): VNode {
  // The list of threads is read again at every change in the Inbox, and so also at one of a decision.
  useEffect(() => void listed.refresh(), [list.value, projectId.value, search.value, limit.value]);
  const { decisions = [], total = 0, damaged = 0, missing = [] } = listed.last.value ?? {};
  const failure = listed.failure.value ?? (missing.length > 0 && lateText(missing));
  const [only, another] = projects.value;
  const project = projectId.value || (another ? undefined : only?.id);
  return (
    <section class="decisions scroll" aria-label="Decisions">
      <div class="line">
        <h2>
          Decisions <span class="count">{total}</span>
        </h2>
        <select
          aria-label="Decisions of"
          value={projectId.value}
          onChange={({ currentTarget }) => go({ project: currentTarget.value })}
        >
          <option value="">All projects</option>
          {projects.value.map((each) => <option key={each.id} value={each.id}>{labelOf(each)}</option>)}
        </select>
      </div>
      <p class="count">
        New sessions read their project's decisions as your preferences, and never as permission.
      </p>
      <SearchField label="Search decisions" text={search.value} write={(text) => search.value = text} />
      {project
        ? <Editing key={project} id={project} save={() => addDecision(project)} />
        : <p class="count">To add one, choose its project.</p>}
      {failure && <Failure text={failure} retry={listed.refresh} />}
      {damaged > 0 && (
        <p class="warning">{count(damaged, "line")} of decisions.jsonl in the data folder cannot be read.</p>
      )}
      <ul>{decisions.map((decision) => <DecisionRow key={decision.id} decision={decision} />)}</ul>
      {listed.last.value && !total && (
        <p class="count">
          {search.value
            ? "No decision holds all of that."
            : "None yet. Tick “Remember for this project” when you answer a question."}
        </p>
      )}
      {decisions.length < total && (
        <Button
          look="quiet"
          label={`Show more (${total - decisions.length} left)`}
          run={() => limit.value += PAGE}
        />
      )}
    </section>
  );
}
