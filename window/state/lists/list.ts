/** The sectioned list, for the project and the search in the address. */
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { coalesced } from "../../../core/coalesced.ts";
import { hasCode, messageOf } from "../../../core/errors.ts";
import type { JoinedList, JoinedSection } from "../../../core/machines/wire.ts";
import type { Row, SectionId } from "../../../core/wire.ts";
import { reuse } from "../../basics/reuse.ts";
import { call, serverSession } from "../connection/api.ts";
import { go, openId, projectId, query } from "../place/address.ts";
import { projects } from "./projects.ts";
import { fetchedSessions, forgetSessions } from "./sessions.ts";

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

export const sections: ReadonlySignal<JoinedSection[]> = computed(() => {
  const all = list.value?.sections ?? [];
  const row = all.flatMap(({ id, threads }) => id === "sent" || id === "quiet" ? threads : [])
    .find(({ thread_id }) => thread_id === pinnedId.value);
  return all.map((section) => {
    const { id, total, threads } = section;
    if (id === row?.section) {
      return { ...section, total: total - 1, threads: threads.filter((each) => each !== row) };
    }
    if (!row || id !== "new") return section;
    const withRow = [...threads, row].sort((a, b) => b.last_at.localeCompare(a.last_at));
    return { ...section, total: total + 1, threads: withRow };
  }).filter(({ total }) => total > 0);
});

export const rows: ReadonlySignal<Row[]> = computed(() => sections.value.flatMap(({ threads }) => threads));

/** Whether the person can do something about a row now. */
export function isWaiting({ waiting_on_person, away }: Row): boolean {
  return waiting_on_person && !away;
}

async function readList(filter: Filter): Promise<JoinedList> {
  const page = (limit: number, section?: SectionId): Promise<JoinedList> =>
    call("GET /threads", { query: { ...filter, order: "wait", section, limit, machines: true } });
  const first = await page(PAGE);
  const sections = await Promise.all(first.sections.map(async (section) => {
    const limit = extents.get(section.id);
    const whole = limit ? (await page(limit, section.id)).sections[0] ?? section : section;
    return { ...whole, threads: reuse(rows.peek(), whole.threads, (row) => row.thread_id) };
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
