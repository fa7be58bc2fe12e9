/** The lists of all machines as one. They come from what is known of each, wherever that is enough. */
import type { AnswerTo } from "../../core/client.ts";
import { hasCode, InboxError } from "../../core/errors.ts";
import { machineOf, ownId } from "../../core/machines/ids.ts";
import { onMachine } from "../../core/machines/names.ts";
import type { NearEnd } from "../../core/machines/near_end.ts";
import type { JoinedList, JoinedSection } from "../../core/machines/wire.ts";
import { mergeByRank } from "../../core/merge_by_rank.ts";
import type { Read } from "../../core/routes.ts";
import { SECTION_IDS, SECTION_LABELS, WAITING_SECTIONS } from "../../core/states.ts";
import { leadOf } from "../../core/thread/rank.ts";
import type {
  DecisionList,
  Far,
  ProjectSummary,
  Row,
  Section,
  SectionId,
  ThreadList,
} from "../../core/wire.ts";
import type { ListQuery } from "../../inbox/threads/list.ts";
import { askFar } from "./far_calls.ts";
import { KNOWN_ROWS, type Machine } from "./machine.ts";
import type { Machines } from "./machines.ts";

/** How many milliseconds a list waits for a machine that is there. A search of a long history takes longer. */
const PATIENCE = { list: 3_000, search: 10_000 };
/** How many of one machine's faults are shown. Each takes a line above the list. */
const MOST_FAULTS = 3;

function markOf(machine: Machine): Far {
  return { machine: machine.name, ...!machine.isConnected && { away: true } };
}

function marked<T>(machine: Machine, items: T[] = []): (T & Far)[] {
  return items.map((item) => ({ ...item, ...markOf(machine) }));
}

/** Undefined if the machine is away, slow or wrong. */
export async function askIfThere<Name extends "GET /threads" | "GET /sessions" | "GET /decisions">(
  machine: Machine,
  name: Name,
  query: { project?: string; q?: string; short_ids?: boolean },
): Promise<AnswerTo<Name> | undefined> {
  const read = (end: NearEnd): Promise<AnswerTo<Name>> => askFar(end, name, { query });
  return await machine.ifInTime(query.q ? PATIENCE.search : PATIENCE.list, read).catch((error) => {
    if (query.project && hasCode(error, "project_not_found")) throw error;
    return undefined;
  });
}

/** Who has the project that a query names: this machine, one other, or with no project all. */
function scopeOf(machines: Machines, given = ""): { isHere: boolean; far: Machine[]; project?: string } {
  const machine = machineOf(given);
  const far = machines.all.filter(({ name }) => !given || name === machine);
  if (machine && !far.length) throw new InboxError("project_not_found", `${machine} is not joined.`);
  return { isHere: !machine, far, project: ownId(given, machine) || undefined };
}

/** Whether the known rows of a section are all that a query wants of it. */
function isEnough({ id, next }: Section, { project, order, limit }: ListQuery): boolean {
  const isSameOrder = order === "wait" || !WAITING_SECTIONS.includes(id);
  return next === null || (!project && isSameOrder && limit <= KNOWN_ROWS);
}

async function farSections(
  machine: Machine,
  query: ListQuery,
): Promise<{ sections: Section[]; isLate?: boolean }> {
  const { q, project, section } = query;
  const known = q ? [] : machine.known?.list.sections.filter(({ id }) => !section || id === section) ?? [];
  const needsMore = machine.isConnected && (q || !known.every((each) => isEnough(each, query)));
  const asked = needsMore && await askIfThere(machine, "GET /threads", { ...query, short_ids: true });
  if (asked) return { sections: asked.sections };
  // Only the first rows of each section are kept, so a project can have more threads than those show.
  const counts = machine.known?.projects.find(({ id }) => id === project)?.counts;
  const sections = known.map((each) => {
    const threads = each.threads.filter((row) => !project || row.project.id === project);
    // The known rows were asked for in the order of their waits.
    if (query.order !== "wait") threads.sort((a, b) => leadOf(b) - leadOf(a) || b.last_seq - a.last_seq);
    const total = project ? Math.max(threads.length, counts?.[each.id] ?? 0) : each.total;
    return { ...each, threads, total, next: threads.length < total ? each.next : null };
  });
  return { sections, isLate: asked === undefined };
}

/** Machines share no seqs, so their lists are merged by their clocks. */
function joinSection(
  id: SectionId,
  parts: { section: Section; mark: Far }[],
  query: ListQuery,
): JoinedSection {
  const byWait = query.order === "wait" && WAITING_SECTIONS.includes(id);
  const rank = (row: Row): number =>
    (byWait || row.prompts ? Date.parse(row.waiting_since ?? row.last_at) : -Date.parse(row.last_at)) -
    leadOf(row);
  const lists = parts.map(({ section, mark }) => section.threads.map((row) => ({ ...row, ...mark })));
  const rows = mergeByRank(lists, rank);
  const hasFarRows = rows.some(({ machine }) => machine);
  const threads = hasFarRows ? rows.slice(0, query.limit) : rows;
  return {
    id,
    label: SECTION_LABELS[id],
    total: parts.reduce((sum, { section }) => sum + section.total, 0),
    threads,
    next: hasFarRows ? null : parts[0]?.section.next ?? null,
    has_more: threads.length < rows.length ||
      parts.some(({ section, mark }) => section.next !== null && !mark.away),
  };
}

export async function joinedSections(
  machines: Machines,
  given: ListQuery,
  own: (query: ListQuery) => Promise<Section[]>,
): Promise<Pick<JoinedList, "sections" | "late">> {
  const { isHere, far, project } = scopeOf(machines, given.project);
  const query = { ...given, project };
  const [here, there] = await Promise.all([
    isHere ? own(query) : [],
    Promise.all(far.map(async (machine) => ({ machine, ...await farSections(machine, query) }))),
  ]);
  const parts = Object.groupBy([
    ...here.map((section) => ({ section, mark: {} })),
    ...there.flatMap(({ machine, sections }) =>
      sections.map((section) => ({ section, mark: markOf(machine) }))
    ),
  ], ({ section }) => section.id);
  return {
    sections: (query.section ? [query.section] : SECTION_IDS).map((id) =>
      joinSection(id, parts[id] ?? [], query)
    ),
    late: there.filter(({ isLate }) => isLate).map(({ machine }) => machine.name),
  };
}

export function farTroubles({ all }: Machines): Pick<ThreadList, "damaged" | "faults"> {
  const lists = all.flatMap(({ name, known, isConnected }) =>
    known && isConnected ? { name, ...known.list } : []
  );
  return {
    damaged: lists.flatMap(({ name, damaged }) =>
      damaged.slice(0, KNOWN_ROWS).map(({ file, line }) => ({ file: onMachine(name, file), line }))
    ),
    faults: lists.flatMap(({ name, faults }) =>
      faults.slice(0, MOST_FAULTS).map((each) => `On ${name}: ${each}`)
    ),
  };
}

export function farProjects({ all }: Machines): ProjectSummary[] {
  return all.flatMap((machine) => marked(machine, machine.known?.projects));
}

export async function joinedDecisions(
  machines: Machines,
  given: Read<"GET /decisions", "query">,
  own: (project?: string) => DecisionList,
): Promise<DecisionList> {
  const { isHere, far, project } = scopeOf(machines, given.project);
  const there = await Promise.all(far.map(async (machine) => {
    const list = await askIfThere(machine, "GET /decisions", { ...given, project });
    return list && { ...list, decisions: marked(machine, list.decisions) };
  }));
  const lists = [...isHere ? [own(project)] : [], ...there.flatMap((list) => list ?? [])];
  const all = mergeByRank(lists.map(({ decisions }) => decisions), ({ at }) => -Date.parse(at));
  return {
    decisions: all.slice(0, given.limit || undefined),
    total: lists.reduce((sum, { total }) => sum + total, 0),
    damaged: lists.reduce((sum, { damaged }) => sum + damaged, 0),
    missing: far.filter((_, i) => !there[i]).map(({ name }) => name),
  };
}
