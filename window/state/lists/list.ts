/** The sectioned list, for the project and the search in the address. */
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { coalesced } from "../../../core/coalesced.ts";
import { hasCode, messageOf } from "../../../core/errors.ts";
import type { JoinedList, JoinedSection } from "../../../core/machines/wire.ts";
import type { SessionWait } from "../../../core/sessions/waits.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import type { Row, SectionId } from "../../../core/wire.ts";
import { reuse } from "../../basics/reuse.ts";
import { call, serverSession } from "../connection/api.ts";
import { go, openId, projectId, query, showsDecisions, view } from "../place/address.ts";
import { projectOf, projects } from "./projects.ts";
import { fetchedSessions, forgetSessions, rowIdOf, sessions, waits } from "./sessions.ts";

const PAGE = 50;

interface Filter {
  project: string;
  q: string;
}

/** The list with all else that one read gives. Its `filter` trails the address. */
interface Listed extends JoinedList {
  filter: Filter;
  /** How many threads of other projects the search found, when it found none in the listed one. */
  foundElsewhere: number;
}

export const list: Signal<Listed | null> = signal(null);
const threadsFailure: Signal<string | null> = signal(null);
/** Why the last read failed. The list is then the one from before. */
export const listFailure: ReadonlySignal<string | null> = computed(() =>
  threadsFailure.value ?? fetchedSessions.failure.value
);
export const listedProject: ReadonlySignal<string> = computed(() => list.value?.filter.project ?? "");
export const listedQuery: ReadonlySignal<string> = computed(() => list.value?.filter.q ?? "");

/** How many rows of a section were asked for, where that is more than a page. */
const extents = new Map<SectionId, number>();

/** The open thread, if its row was in New. Reading it would move the row away from under the person. */
const pinnedId = signal("");

effect(() => {
  const id = openId.value;
  const fresh = list.value?.sections.find((section) => section.id === "new");
  if (pinnedId.peek() !== id) pinnedId.value = fresh?.threads.some((row) => row.thread_id === id) ? id : "";
});

const threadSections = computed((): JoinedSection[] => {
  const all = list.value?.sections ?? [];
  const row = all.flatMap(({ id, threads }) => id === "sent" || id === "quiet" ? threads : [])
    .find(({ thread_id }) => thread_id === pinnedId.value);
  return all.map((section) => {
    const { id, total, threads } = section;
    if (id === row?.section) {
      return {
        ...section,
        total: total - 1,
        threads: threads.filter((each) => each !== row),
      };
    }
    if (!row || id !== "new") return section;
    const withRow = [...threads, row].sort((a, b) => b.last_at.localeCompare(a.last_at));
    return { ...section, total: total + 1, threads: withRow };
  });
});

function isListed(session: SessionSummary): boolean {
  return !listedQuery.value && (!listedProject.value || projectOf(session)?.id === listedProject.value);
}

/** What live sessions wait on stands at the top of its section. A search has only threads. */
export const sections: ReadonlySignal<(JoinedSection & { waits: SessionWait[] })[]> = computed(() =>
  threadSections.value.map((section) => {
    const own = waits.value.filter((wait) => wait.section === section.id && isListed(wait.session));
    return { ...section, waits: own, total: section.total + own.length };
  }).filter(({ total }) => total > 0)
);

/** Every row that the list shows, in order. */
export const entries: ReadonlySignal<{ id: string; waiting: boolean }[]> = computed(() =>
  showsDecisions.value
    ? []
    : view.value === "agents"
    ? sessions.value.map((session) => ({ id: rowIdOf({ session }), waiting: session.asks }))
    : sections.value.flatMap(({ waits, threads }) => [
      ...waits.map((wait) => ({ id: rowIdOf(wait), waiting: !wait.session.away })),
      ...threads.map((row) => ({ id: row.thread_id, waiting: row.waiting_on_person && !row.away })),
    ])
);

export const rows: ReadonlySignal<Row[]> = computed(() => sections.value.flatMap(({ threads }) => threads));

async function readList(filter: Filter): Promise<JoinedList> {
  const page = (limit: number, section?: SectionId): Promise<JoinedList> =>
    call("GET /threads", { query: { ...filter, order: "wait", section, limit, machines: true } });
  const first = await page(PAGE);
  const sections = await Promise.all(first.sections.map(async (section) => {
    const limit = extents.get(section.id);
    const whole = limit ? (await page(limit, section.id)).sections[0] ?? section : section;
    return {
      ...whole,
      threads: reuse(rows.peek(), whole.threads, (row) => row.thread_id),
    };
  }));
  return { ...first, sections };
}

async function countEverywhere(q: string): Promise<number> {
  const { sections } = await call("GET /threads", { query: { q, limit: 1, machines: true } });
  return sections.reduce((sum, { total }) => sum + total, 0);
}

export const refreshList: () => Promise<void> = coalesced(async () => {
  const filter = { project: projectId.peek(), q: query.peek().trim() };
  if (filter.project !== listedProject.peek() || filter.q !== listedQuery.peek()) extents.clear();
  try {
    const [fresh, summary] = await Promise.all([
      readList(filter),
      call("GET /projects", { query: { machines: true } }),
      fetchedSessions.refresh(),
    ]);
    // Once there is a list, a session that is missing counts as closed.
    if (fetchedSessions.failure.peek()) return;
    const isFruitless = filter.project && filter.q && !fresh.sections.some(({ total }) => total);
    const foundElsewhere = isFruitless ? await countEverywhere(filter.q) : 0;
    batch(() => {
      [serverSession.value, projects.value] = [fresh.serverSession, summary.projects];
      [list.value, threadsFailure.value] = [{ ...fresh, filter, foundElsewhere }, null];
    });
  } catch (error) {
    if (hasCode(error, "project_not_found")) go({ project: "" }, { replaces: true });
    else threadsFailure.value = messageOf(error);
  }
});

export function showMore(section: SectionId): Promise<void> {
  extents.set(section, (extents.get(section) ?? PAGE) + PAGE);
  return refreshList();
}

export function forgetList(): void {
  batch(() => {
    [list.value, projects.value] = [null, []];
    forgetSessions();
  });
}
