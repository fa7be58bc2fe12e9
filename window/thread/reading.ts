/** One stay in a thread, from opening it to leaving it: what is drawn, what has been on screen, and where the keys act. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isDecided, recommendedAnswer } from "../../core/answer.ts";
import { splitMessage } from "../../core/prose.ts";
import type { AgentMessage, Question } from "../../core/wire.ts";
import { SHOWN_AT_FIRST } from "../markdown/markdown.tsx";
import { questionId } from "../unsent/savers.ts";
import type { Editor } from "./editor.ts";
import { Seen } from "./seen.ts";

/** The message that a search found, and what it found there. */
export interface Hit {
  messageId: string;
  pattern: RegExp;
}

type Part = string | Question;

/** What a part costs to draw, counted in characters of prose. */
function weightOf(part: Part): number {
  return typeof part === "string" ? part.length : JSON.stringify(part).length / 2;
}

export class Reading {
  /** Messages up to this seq had been seen when the thread was opened. */
  readonly readSeq: number;
  readonly seen: Seen;
  /** The id of the question that the keys answer. Only the person's own actions move it. */
  readonly currentId: Signal<string | null>;
  /** The long messages that are drawn whole. */
  readonly #wholeIds: Signal<ReadonlySet<string>>;

  /** The questions that can be answered and are drawn. No other takes a key. */
  readonly questions: ReadonlySignal<Question[]> = computed(() => {
    const asking = this.editor.agentMessages.value.filter(({ questions }) => questions.length);
    const drawn = new Set(asking.flatMap((message) => this.partsOf(message).drawn));
    return this.editor.questions.value.filter((question) => drawn.has(question));
  });

  constructor(readonly editor: Editor, readonly hit: Hit | null) {
    editor.enter();
    this.readSeq = editor.thread.peek().seen_seq;
    this.seen = new Seen(editor);
    this.#wholeIds = signal(new Set(hit ? [hit.messageId] : []));
    const first = this.#undecided[0] ?? this.questions.peek()[0];
    this.currentId = signal(first ? questionId(first) : null);
  }

  get current(): Question | undefined {
    return this.questions.value.find((question) => questionId(question) === this.currentId.value);
  }

  /** The question after or before the current one. At either end it is the current one. */
  neighbour(by: 1 | -1): Question | undefined {
    const { current, questions: { value: questions } } = this;
    return current ? questions[questions.indexOf(current) + by] ?? current : questions[0];
  }

  /** A message's prose and questions, as far as they are drawn, and whether that is all. */
  partsOf(message: AgentMessage): { drawn: Part[]; isWhole: boolean } {
    const parts = splitMessage(message);
    let left = this.#wholeIds.value.has(message.message_id) ? Infinity : SHOWN_AT_FIRST;
    const drawn = parts.slice(0, parts.findIndex((part) => (left -= weightOf(part)) < 0) + 1 || undefined);
    return { drawn, isWhole: drawn.length === parts.length };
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
    return this.#undecided.filter((question) => known.has(question) && recommendedAnswer(question));
  }

  takeRecommendations(): void {
    for (const each of this.recommendable) this.editor.unsent.change(each, recommendedAnswer(each) ?? {});
  }

  get #undecided(): Question[] {
    return this.questions.value.filter((question) => !isDecided(this.editor.unsent.answerTo(question)));
  }
}
