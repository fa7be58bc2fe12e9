import { SearchX, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { lateText } from "../../../core/machines/text.ts";
import { patternOf, termsOf } from "../../../core/search.ts";
import type { SectionId } from "../../../core/states.ts";
import { count } from "../../../core/text.ts";
import { Found } from "../../basics/marks.tsx";
import { Button, Failure, SearchField } from "../../basics/parts.tsx";
import { Empty } from "../../parts/pane/empty.tsx";
import { deleteProject } from "../../state/actions/delete.ts";
import {
  list,
  listedProject,
  listedQuery,
  listFailure,
  refreshList,
  sections,
  showMore,
} from "../../state/lists/list.ts";
import { seesEveryMachine } from "../../state/lists/machines.ts";
import { labelOf, projects } from "../../state/lists/projects.ts";
import { go, projectId, query } from "../../state/place/address.ts";
import { ThreadRow } from "./row.tsx";

function SearchBar(): VNode {
  const project = projects.value.find(({ id }) => id === projectId.value);
  return (
    <div class="line bar">
      <SearchField
        label="Search"
        placeholder={project && `Search ${labelOf(project)}`}
        text={query.value}
        // One step back leaves a search, however many keys it took.
        write={(q) => go({ q }, { replaces: query.peek() !== "" })}
      />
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

function NoResults({ q }: { q: string }): VNode {
  const elsewhere = list.value?.foundElsewhere;
  return (
    <Empty icon={SearchX} title={elsewhere ? "No results in this project" : "No results"}>
      {elsewhere
        ? (
          <Button
            label={`Show ${count(elsewhere, "result")} in other projects`}
            run={() => go({ project: "" })}
          />
        )
        : <p>No thread has every word of “{q}”.</p>}
      {!seesEveryMachine.value && <p>Not every machine could be searched.</p>}
    </Empty>
  );
}

/** What a section counts and does not list. Only some rows are known of a machine that is away. */
function Rest(
  { section, left, canShow }: { section: SectionId; left: number; canShow: boolean },
): VNode | null {
  if (canShow) {
    return (
      <Button
        look="quiet"
        label={`Show more (${left} left)`}
        run={() => showMore(section)}
      />
    );
  }
  return left > 0 ? <p class="count">{left} more on a machine that cannot be seen</p> : null;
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
        {sections.value.map(({ id, label, total, threads, has_more }) => (
          <div key={id} class={`section ${id}`}>
            <h2 class="line">
              {label} <span class="count">{total}</span>
            </h2>
            <Found.Provider value={found}>
              <ul>
                {threads.map((row) => <ThreadRow key={row.thread_id} row={row} />)}
              </ul>
            </Found.Provider>
            <Rest section={id} left={total - threads.length} canShow={has_more} />
          </div>
        ))}
        {q && !sections.value.length && <NoResults q={q} />}
      </div>
    </section>
  );
}
