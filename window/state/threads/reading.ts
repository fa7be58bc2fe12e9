/** One stay in a thread, from opening it to leaving it: what is drawn, what has been on screen, and where the keys act. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { recommendedAnswer } from "../../../core/answer.ts";
import { sameQuestionKey } from "../../../core/decisions.ts";
import { splitMessage } from "../../../core/prose.ts";
import type { AgentMessage, Decision, Question } from "../../../core/wire.ts";
import { QuestionSet } from "../unsent/question_set.ts";
import type { Editor } from "./editor.ts";
import { Seen } from "./seen.ts";
import { senderOf } from "./sender.ts";

/** The message that a search found, and what it found there. */
export interface Hit {
  messageId: string;
  pattern: RegExp;
}

/** In characters. More than this shows only when asked for, so that one huge message cannot stall the window. */
export const SHOWN_AT_FIRST = 50_000;

type Part = string | Question;

/** What a part costs to draw, counted in characters of prose. */
function weightOf(part: Part): number {
  return typeof part === "string" ? part.length : JSON.stringify(part).length / 2;
}

export class Reading extends QuestionSet {
  readonly isInThread = true;
  /** Messages up to this seq had been seen when the thread was opened. */
  readonly readSeq: number;
  readonly seen: Seen;
  /** The long messages that are drawn whole. */
  readonly #wholeIds: Signal<ReadonlySet<string>>;

  readonly questions: ReadonlySignal<Question[]> = computed(() => {
    const asking = this.editor.agentMessages.value.filter(({ questions }) => questions.length);
    const drawn = new Set(asking.flatMap((message) => this.partsOf(message).drawn));
    return this.editor.questions.value.filter((question) => drawn.has(question));
  });

  constructor(readonly editor: Editor, readonly hit: Hit | null) {
    super(editor.unsent, senderOf(editor).guard);
    editor.enter();
    this.readSeq = editor.thread.peek().seen_seq;
    this.seen = new Seen(editor);
    this.#wholeIds = signal(new Set(hit ? [hit.messageId] : []));
    this.begin();
  }

  /** A message's prose and questions, as far as they are drawn, and whether that is all. */
  partsOf(message: AgentMessage): { drawn: Part[]; isWhole: boolean } {
    const parts = splitMessage(message);
    let left = this.#wholeIds.value.has(message.message_id) ? Infinity : SHOWN_AT_FIRST;
    const drawn = parts.slice(0, parts.findIndex((part) => (left -= weightOf(part)) < 0) + 1 || undefined);
    return { drawn, isWhole: drawn.length === parts.length };
  }

  override highlight(question: Question): void {
    super.highlight(question);
    this.editor.answeringId.value = question.message_id;
  }

  override decidedOn(question: Question): Decision[] {
    return this.editor.thread.value.decided.filter(({ question_key }) =>
      question_key === sameQuestionKey(question)
    );
  }

  drawWhole(messageId: string): void {
    this.#wholeIds.value = new Set(this.#wholeIds.peek()).add(messageId);
  }

  /** A question that arrived during this stay counts only once its message has been on screen. */
  get recommendable(): Question[] {
    const { agentMessages, knownSeq } = this.editor;
    const known = new Set(
      agentMessages.value.flatMap(({ seq, questions }) => seq <= knownSeq.value ? questions : []),
    );
    return this.undecided.filter((question) => known.has(question) && recommendedAnswer(question));
  }

  takeRecommendations(): void {
    for (const each of this.recommendable) this.editor.unsent.replace(each, recommendedAnswer(each) ?? {});
  }
}
