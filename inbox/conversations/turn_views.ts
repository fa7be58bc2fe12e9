/** Typed prompts and the ends of turns as wire shapes. Only the person's views use these. */
import { LIMITS } from "../../core/limits.ts";
import { firstLine, lastLineOf } from "../../core/prose.ts";
import { oneLine } from "../../core/text.ts";
import type { Line, Records } from "../../core/thread/records.ts";
import { endedTurn, type ThreadState } from "../../core/thread/state.ts";
import type { AgentMessage, Message, Row, Turn, Typed } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";

const LINE_LENGTH = 200;

function turnOf({ outcome, error, resets_at }: Records["turn_end"]): Turn {
  return { outcome, error, resets_at };
}

function postOf(
  { id, seq, at, record: { thread_id, body } }: Line<"typed" | "turn_end">,
): Omit<Message, "author"> {
  return {
    message_id: id,
    thread_id,
    seq,
    reply_to: null,
    created_at: at,
    body,
    questions: [],
    attachments: [],
  };
}

function endView(line: Line<"turn_end">): AgentMessage {
  return { ...postOf(line), author: line.record.author, turn: turnOf(line.record) };
}

export function turnPostView(line: Line<"typed" | "turn_end">): AgentMessage | Typed {
  return line.kind === "turn_end"
    ? endView(line)
    : { ...postOf(line), author: { kind: "person" }, typed: true };
}

/** The ends of other conversations' turns that a thread shows: all, or a page of those after a seq. */
export function turnsShownIn({ index, history }: Inbox, threadId: string, after?: number): AgentMessage[] {
  return index.turnsShownIn(threadId, after ?? 0, after === undefined ? -1 : LIMITS.unfolded)
    .map((each) => endView(history.read(each)));
}

function lineOf({ kind, record }: Line<"message" | "reply" | "typed" | "turn_end">): string {
  if (kind === "message" || kind === "turn_end") return lastLineOf(record.body, LINE_LENGTH);
  return firstLine(kind === "reply" && record.body.slice(...record.words_at) || record.body, LINE_LENGTH);
}

/** What a conversation's row has beyond any other. */
export function conversationText({ history }: Inbox, thread: ThreadState): Pick<Row, "last_line" | "turn"> {
  if (!thread.conversation) return {};
  const { runningSince, lastEnd, lastAsked, lastSaid } = thread.conversation;
  // A turn that has left background work running has said its words already.
  const shown = runningSince && runningSince !== lastEnd?.seq ? lastAsked : lastSaid;
  const ended = endedTurn(thread);
  const turn = ended && turnOf(history.read({ ...ended, threadId: thread.id }).record);
  return {
    last_line: shown ? lineOf(history.read({ ...shown, threadId: thread.id })) : "",
    turn: turn && { ...turn, error: turn.error && oneLine(turn.error, LIMITS.name) },
  };
}
