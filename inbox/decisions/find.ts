import { sameQuestionKey } from "../../core/decisions.ts";
import { InboxError } from "../../core/errors.ts";
import { mergeByRank } from "../../core/merge_by_rank.ts";
import { patternOf, searchForm, termsOf } from "../../core/search.ts";
import { oneLine } from "../../core/text.ts";
import type { Decision } from "../../core/wire.ts";
import type { StoredDecision } from "../../store/decisions_file.ts";
import type { Inbox } from "../inbox.ts";
import { storedProjects } from "../projects.ts";

export function decisionView(
  { index }: Inbox,
  { id, project, text, at, thread_id, question_key }: StoredDecision,
): Decision {
  const threadId = thread_id && index.folderOf(thread_id) ? thread_id : null;
  return { id, project, text, at, thread_id: threadId, question_key };
}

/** Newest first. `q` is read as a search of threads is. */
export function findDecisions({ decisions }: Inbox, folders: string[], q = ""): StoredDecision[] {
  const patterns = termsOf(q).map((term) => patternOf([term]));
  return mergeByRank(folders.map((folder) => decisions.in(folder).decisions), ({ at }) => -Date.parse(at))
    .filter(({ text }) => patterns.every((pattern) => pattern.test(searchForm(text))));
}

export function findDecision(inbox: Inbox, id: string): { folder: string; decision: StoredDecision } {
  for (const { folder } of storedProjects(inbox)) {
    const decision = inbox.decisions.in(folder).decisions.find((each) => each.id === id);
    if (decision) return { folder, decision };
  }
  throw new InboxError(
    "decision_not_found",
    `No decision has the id "${oneLine(id, 60)}". It may have been deleted.`,
  );
}

/** The newest few decisions on each of these questions of a thread. */
export function decidedOn(inbox: Inbox, threadId: string, questions: { key: string }[]): Decision[] {
  const folder = questions.length ? inbox.index.folderOf(threadId) : undefined;
  if (!folder) return [];
  const keys = new Set<string | undefined>(questions.map(sameQuestionKey));
  const found = inbox.decisions.in(folder).decisions.filter(({ question_key }) => keys.has(question_key));
  return [...Map.groupBy(found, ({ question_key }) => question_key).values()]
    .flatMap((some) => some.slice(0, 3)).map((each) => decisionView(inbox, each));
}
