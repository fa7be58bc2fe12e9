/** The lists: projects, the person's threads by section, and a project's threads for an agent. */
import type { Read } from "../../core/routes.ts";
import { perSection, SECTION_IDS, SECTION_LABELS, WAITING_SECTIONS } from "../../core/states.ts";
import type { Match, Project, ProjectSummary, Row, Section, SectionId } from "../../core/wire.ts";
import type { ListEntry } from "../../store/history/index/queries.ts";
import { type Blocked, blockedEntries, countsWith } from "../conversations/blocked.ts";
import { SUBJECT_FOR_AGENTS } from "../conversations/facts.ts";
import { unstoredConversation } from "../conversations/unstored.ts";
import type { Inbox } from "../inbox.ts";
import { allProjects, findProject } from "../projects.ts";
import { rowView } from "./row.ts";
import { type Found, search } from "./search.ts";

/** Threads to page through: all that the index has, or those that a search found. */
interface Listing {
  counts: Record<SectionId, number>;
  /** A section's threads that rank below `before`, highest first. */
  below(section: SectionId, before: number, limit: number): ListEntry[];
  rank(entry: ListEntry): number;
  matchOf?(threadId: string): Match | undefined;
}

type Order = NonNullable<ListQuery["order"]>;

function rankBy(order: Order): Listing["rank"] {
  return ({ lastSeq, waitingSeq }) => order === "wait" && waitingSeq !== null ? -waitingSeq : lastSeq;
}

function indexListing({ index }: Inbox, folder: string | undefined, order: Order): Listing {
  return {
    counts: index.counts(folder),
    below: (section, before, limit) =>
      order === "wait" && WAITING_SECTIONS.includes(section)
        ? index.longestWaiting(folder, section, -before, limit)
        : index.newest(folder, section, before, limit),
    rank: rankBy(order),
  };
}

function searchListing({ entries, matchOf }: Found, order: Order): Listing {
  const rank = rankBy(order);
  const sections = Object.groupBy(entries.toSorted((a, b) => rank(b) - rank(a)), ({ section }) => section);
  return {
    counts: perSection((id) => sections[id]?.length ?? 0),
    below: (id, before, limit) => (sections[id] ?? []).filter((each) => rank(each) < before).slice(0, limit),
    rank,
    matchOf,
  };
}

/** The listing, with these conversations moved to the top of `stopped`. */
function withBlocked(listing: Listing, blocked: Blocked[]): Listing {
  const ids = new Set(blocked.map(({ id }) => id));
  return {
    ...listing,
    counts: countsWith(blocked, listing.counts),
    below(section, before, limit) {
      const moved = blocked.filter(({ storedIn }) => storedIn === section).length;
      return [
        ...blocked.filter((each) => each.section === section && listing.rank(each) < before),
        ...listing.below(section, before, limit + moved).filter(({ id }) => !ids.has(id)),
      ].slice(0, limit);
    },
  };
}

function rowsOf(inbox: Inbox, entries: ListEntry[]): Row[] {
  return entries.flatMap(({ id }) => inbox.index.thread(id) ?? unstoredConversation(inbox, id) ?? []).map((
    thread,
  ) => rowView(inbox, thread));
}

/** One page of a section. After backups were merged two threads can share a rank, and a page never ends between them. */
function sectionPage(inbox: Inbox, listing: Listing, id: SectionId, before: number, limit: number): Section {
  const entries = listing.counts[id] ? listing.below(id, before, limit + 1) : [];
  const [last, beyond] = entries.slice(limit - 1).map(listing.rank);
  if (beyond && beyond === last) return sectionPage(inbox, listing, id, before, limit + 1);
  const rows = rowsOf(inbox, entries.slice(0, limit));
  return {
    id,
    label: SECTION_LABELS[id],
    total: listing.counts[id],
    threads: rows.map((row) => ({ ...row, match: listing.matchOf?.(row.thread_id) })),
    next: beyond && last ? last : null,
  };
}

export type ListQuery = Read<"GET /threads", "query">;

export async function listSections(inbox: Inbox, query: ListQuery, signal?: AbortSignal): Promise<Section[]> {
  const { project, q, section, order = "newest", before = Number.MAX_SAFE_INTEGER, limit } = query;
  const folder = project ? findProject(inbox, project).folder : undefined;
  if (!folder) inbox.history.indexer.refreshAll("logs");
  const found = q ? await search(inbox, q, { folder, signal, reader: "person" }) : undefined;
  const blocked = blockedEntries(inbox).flatMap((each) => {
    if (!found) return (folder ?? each.folder) === each.folder ? each : [];
    const hit = found.entries.find(({ id }) => id === each.id);
    return hit ? { ...each, storedIn: hit.section } : [];
  });
  const listing = withBlocked(
    found ? searchListing(found, order) : indexListing(inbox, folder, order),
    blocked,
  );
  return (section ? [section] : SECTION_IDS).map((id) => sectionPage(inbox, listing, id, before, limit));
}

export function listProjects(inbox: Inbox): ProjectSummary[] {
  const projects = allProjects(inbox);
  const blocked = Map.groupBy(blockedEntries(inbox), ({ folder }) => folder);
  return projects.map(({ folder, project }) => {
    const counts = countsWith(blocked.get(folder) ?? [], inbox.index.counts(folder));
    const sum = (ids: readonly SectionId[]): number => ids.reduce((total, id) => total + counts[id], 0);
    return { ...project, counts, threads: sum(SECTION_IDS), waiting: sum(WAITING_SECTIONS) };
  }).sort((a, b) => a.name.localeCompare(b.name) || a.root.localeCompare(b.root));
}

export interface ProjectQuery {
  root: string;
  q?: string;
  /** Only the threads that this session wrote in. */
  session?: string;
  resolvedToo: boolean;
  limit: number;
}

/** What an agent may know of a row. None of it comes from a typed prompt, a turn or a host's dialog. */
export type AgentsRow = Pick<
  Row,
  | "thread_id"
  | "subject"
  | "author"
  | "last_at"
  | "resolved_at"
  | "waiting_on_person"
  | "undelivered"
  | "questions"
>;

function agentsRow(
  { kind, thread_id, subject, author, last_at, resolved_at, undelivered, questions }: Row,
): AgentsRow {
  return {
    thread_id,
    subject: kind === "conversation" ? SUBJECT_FOR_AGENTS : subject,
    author,
    last_at,
    resolved_at,
    waiting_on_person: questions.open + questions.picked > 0,
    undelivered,
    questions,
  };
}

/** A project's most urgent threads, and how many there are in all. */
export async function listProject(
  inbox: Inbox,
  query: ProjectQuery,
  signal?: AbortSignal,
): Promise<{ project: Project | null; rows: AgentsRow[]; total: number }> {
  const folder = inbox.history.folderAt(query.root);
  const hits = query.q
    ? new Set((await search(inbox, query.q, { folder, signal, reader: "agent" })).entries.map(({ id }) => id))
    : undefined;
  const entries = inbox.index.threadsOf(folder, query).filter(({ id }) => hits?.has(id) ?? true);
  const urgency = ({ section }: ListEntry): number => SECTION_IDS.indexOf(section);
  entries.sort((a, b) => urgency(a) - urgency(b) || b.lastSeq - a.lastSeq);
  const project = inbox.history.project(folder) ?? null;
  return {
    project,
    rows: rowsOf(inbox, entries.slice(0, query.limit)).map(agentsRow),
    total: entries.length,
  };
}
