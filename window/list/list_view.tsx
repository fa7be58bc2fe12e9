import { Search, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { LIMITS } from "../../core/limits.ts";
import { lateText } from "../../core/machines/text.ts";
import { patternOf, termsOf } from "../../core/search.ts";
import { NoResults } from "../empty_screens.tsx";
import { go, projectId, query } from "../navigation/address.ts";
import { noteOrder } from "../navigation/navigation.ts";
import { WaitRow } from "../sessions/session_rows.tsx";
import { deleteProject } from "../thread/delete.ts";
import { Found } from "../ui/marks.tsx";
import { Button, Failure, Key } from "../ui/parts.tsx";
import { list, listedProject, listedQuery, listFailure, refreshList, sections, showMore } from "./list.ts";
import { labelOf, projects } from "./projects.ts";
import { ThreadRow } from "./row.tsx";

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
          placeholder={project ? `Search ${labelOf(project)}` : "Search"}
          autocomplete="off"
          maxLength={LIMITS.name}
          value={query.value}
          // One step back leaves a search, however many keys it took.
          onInput={({ currentTarget }) => go({ q: currentTarget.value }, { replace: query.peek() !== "" })}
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
  const q = listedQuery.value;
  const found = useMemo(() => q ? patternOf(termsOf(q)) : null, [q]);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void scroller.current?.scrollTo(0, 0), [q, listedProject.value]);
  const late = list.value?.late ?? [];
  const failure = list.value ? "This list may be out of date." : "The list could not be read.";
  return (
    <section class="list" aria-label="Threads">
      <SearchBar />
      {listFailure.value && <Failure text={`${failure} ${listFailure.value}`} retry={refreshList} />}
      {late.length > 0 && <Failure text={lateText(late)} retry={refreshList} />}
      <div class="scroll" ref={scroller}>
        {sections.value.map(({ id, label, total, waits, threads, has_more }) => (
          <div key={id} class={`section ${id}`}>
            <h2>
              {label} <span class="count">{total}</span>
            </h2>
            <Found.Provider value={found}>
              <ul>
                {waits.map((wait) => <WaitRow key={wait.key} wait={wait} />)}
                {threads.map((row) => <ThreadRow key={row.thread_id} row={row} />)}
              </ul>
            </Found.Provider>
            {has_more && (
              <Button
                look="quiet"
                label={`Show more (${total - waits.length - threads.length} left)`}
                run={() => showMore(id).then(noteOrder)}
              />
            )}
          </div>
        ))}
        {q && !sections.value.length && <NoResults query={q} />}
      </div>
    </section>
  );
}
