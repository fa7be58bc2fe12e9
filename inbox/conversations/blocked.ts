/** The conversations whose sessions have an open prompt. Prompts are never stored, so the list lays these over the index. */
import { oldestFirst } from "../../core/sessions/clock.ts";
import { LEAD } from "../../core/thread/rank.ts";
import type { SectionId } from "../../core/wire.ts";
import type { ListEntry } from "../../store/history/index/queries.ts";
import { shortHash } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";

export interface Blocked extends ListEntry {
  folder: string;
  /** The section that the index has it in, if it is stored. */
  storedIn?: SectionId;
}

/** The longest wait first, in either order of the list. */
export function blockedEntries({ live, index }: Inbox): Blocked[] {
  const sessions = [...live.blocked].flatMap((session) => live.list.get(shortHash(session)) ?? []);
  return sessions.sort(oldestFirst).map(({ conversation_id: id, project }, i) => ({
    id,
    section: "stopped",
    lastSeq: LEAD.prompt - i,
    waitingSeq: i - LEAD.prompt,
    folder: index.folderOf(id) ?? shortHash(project.root),
    storedIn: index.listEntries([id])[0]?.section,
  }));
}

export function countsWith(blocked: Blocked[], stored: Record<SectionId, number>): Record<SectionId, number> {
  const counts = { ...stored, stopped: stored.stopped + blocked.length };
  for (const { storedIn } of blocked) if (storedIn) counts[storedIn]--;
  return counts;
}
