/** The projects and the sectioned list. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { hasCode } from "../../core/errors.ts";
import type { ProjectSummary, Row, Section, SectionId, ThreadList } from "../../core/wire.ts";
import { coalesced, get, serverSession } from "../connection/api.ts";

const PAGE = 50;

export const projects: Signal<ProjectSummary[]> = signal([]);
export const list: Signal<ThreadList | null> = signal(null);
export const projectId: Signal<string> = signal("");
export const query: Signal<string> = signal("");
/** The search that `list` answers, which trails `query`. */
export const listedQuery: Signal<string> = signal("");
/** The open thread's row stays in the section where it was opened, while picking would move it. */
export const pinned: Signal<{ id: string; section: SectionId } | null> = signal(null);

/** How many rows of a section were asked for, where that is more than a page. */
const extents = new Map<SectionId, number>();

export const waitingCount: ReadonlySignal<number> = computed(() =>
  projects.value.reduce((sum, { waiting }) => sum + waiting, 0)
);

export const sections: ReadonlySignal<Section[]> = computed(() => {
  const all = list.value?.sections ?? [];
  const pin = pinned.value;
  const row = all.flatMap(({ threads }) => threads).find(({ thread_id }) => thread_id === pin?.id);
  return all.map((section) => {
    if (!row || row.section === pin?.section) return section;
    if (section.id === row.section) {
      return {
        ...section,
        total: section.total - 1,
        threads: section.threads.filter((each) => each !== row),
      };
    }
    if (section.id !== pin?.section) return section;
    return {
      ...section,
      total: section.total + 1,
      threads: [...section.threads, row].sort((a, b) => b.last_seq - a.last_seq),
    };
  }).filter(({ total }) => total > 0);
});

export const rows: ReadonlySignal<Row[]> = computed(() => sections.value.flatMap(({ threads }) => threads));

/** Keeps the old object where nothing changed, so that its component is not drawn again. */
export function reuse<T>(before: T[], after: T[], idOf: (item: T) => string): T[] {
  const known = new Map(before.map((item) => [idOf(item), item]));
  return after.map((item) => {
    const old = known.get(idOf(item));
    return old && JSON.stringify(old) === JSON.stringify(item) ? old : item;
  });
}

async function readList(q: string): Promise<ThreadList> {
  const page = (fields: Record<string, string>): Promise<ThreadList> =>
    get(`threads?${new URLSearchParams({ project: projectId.peek(), q, ...fields })}`);
  const first = await page({ limit: `${PAGE}` });
  const sections = await Promise.all(first.sections.map(async (section) => {
    const limit = extents.get(section.id);
    const whole = limit
      ? (await page({ section: section.id, limit: `${limit}` })).sections[0] ?? section
      : section;
    return { ...whole, threads: reuse(rows.peek(), whole.threads, (row) => row.thread_id) };
  }));
  return { ...first, sections };
}

export const refreshList: () => Promise<void> = coalesced(async () => {
  const q = query.peek().trim();
  try {
    const [fresh, summary] = await Promise.all([
      readList(q),
      get<{ projects: ProjectSummary[] }>("projects"),
    ]);
    batch(() => {
      serverSession.value = fresh.serverSession;
      list.value = fresh;
      listedQuery.value = q;
      projects.value = summary.projects;
    });
  } catch (error) {
    if (!hasCode(error, "project_not_found")) throw error;
    void filterList({ project: "" });
  }
});

export function filterList(
  { project = projectId.peek(), q = query.peek() }: { project?: string; q?: string },
): Promise<void> {
  projectId.value = project;
  query.value = q;
  extents.clear();
  return refreshList();
}

export function showMore(section: SectionId): Promise<void> {
  extents.set(section, (extents.get(section) ?? PAGE) + PAGE);
  return refreshList();
}
