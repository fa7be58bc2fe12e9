/** A thread as a row of the list. A row's size is bounded, whatever its messages hold. */
import { promptLine } from "../../core/prose.ts";
import { oneLine } from "../../core/text.ts";
import type { Records } from "../../core/thread/records.ts";
import {
  isUnsettled,
  lastHeardSeq,
  sectionOf,
  type ThreadState,
  total,
  waitOf,
} from "../../core/thread/state.ts";
import type { ParsedQuestion, Row } from "../../core/wire.ts";
import { sessionIdOf } from "../../store/ids.ts";
import { isUnstored } from "../conversations/unstored.ts";
import { conversationText } from "../conversations/turn_views.ts";
import type { Inbox, RowText } from "../inbox.ts";
import { agentStatus, namesOf, threadHead } from "./views.ts";

const SHOWN = { prompt: 200, holdUps: 10, holdUp: 100 };

function readText(inbox: Inbox, thread: ThreadState): RowText {
  const { history, index } = inbox;
  const records = new Map<string, Records["message"]>();
  const recordOf = (id: string): Records["message"] =>
    records.getOrInsertComputed(id, () => history.message(id).record);
  const messages = total(thread.answerable) ? index.unsettledMessages(thread.id, thread.closedThrough) : [];
  const unsettled = messages.flatMap(({ id, questions }) =>
    questions.map((facts, i) => ({ ...facts, read: (): ParsedQuestion => recordOf(id).questions[i]! }))
      .filter(isUnsettled)
  );
  const first = unsettled.find(({ picked }) => !picked) ?? unsettled[0];
  const holdUps = unsettled.filter(({ holdsUp }) => holdsUp).slice(0, SHOWN.holdUps)
    .flatMap(({ read }) => read().holds_up.slice(0, SHOWN.holdUps)).map((each) =>
      oneLine(each, SHOWN.holdUp)
    );
  return {
    ...namesOf(inbox, thread),
    ...conversationText(inbox, thread),
    questions: {
      open: thread.answerable.open,
      picked: thread.answerable.picked,
      stopped: unsettled.some(({ stopped }) => stopped),
      holds_up: [...new Set(holdUps)].slice(0, SHOWN.holdUps),
      prompt: first ? promptLine(first.read(), SHOWN.prompt) : null,
    },
  };
}

export function rowView(inbox: Inbox, thread: ThreadState): Row {
  // A copy, because a string that was cut from a long one keeps all of that in memory.
  const text = inbox.rowTexts.get(thread.id) ?? structuredClone(readText(inbox, thread));
  if (!isUnstored(thread)) inbox.rowTexts.set(thread.id, text);
  const { prompts = [] } = inbox.live.list.get(sessionIdOf(thread.id) ?? "") ?? {};
  const wait = prompts[0] ?? waitOf(thread);
  return {
    ...threadHead(thread, text),
    section: prompts.length ? "stopped" : sectionOf(thread),
    author: text.author,
    session_title: inbox.live.latest(text.author.session)?.title ?? undefined,
    agent_status: agentStatus(inbox, thread),
    last_at: thread.lastAt,
    last_seq: thread.lastSeq,
    waiting_on_person: wait !== undefined,
    waiting_since: wait?.at ?? null,
    last_line: text.last_line,
    prompts: prompts.length ? prompts : undefined,
    turn: text.turn,
    unseen: lastHeardSeq(thread) > thread.seenSeq,
    has_draft: thread.draftSeq !== null,
    undelivered: thread.undelivered > 0,
    questions: text.questions,
  };
}
