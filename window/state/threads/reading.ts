/** One stay in a thread, from opening it to leaving it: what is drawn, what has been on screen, and where the keys act. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isDecided, recommendedAnswer } from "../../../core/answer.ts";
import { sameQuestionKey } from "../../../core/decisions.ts";
import { splitMessage } from "../../../core/prose.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import type { AgentMessage, Decision, Question } from "../../../core/wire.ts";
import { sessionIn } from "../lists/sessions.ts";
import { Guard, TOO_SOON } from "../unsent/guard.ts";
import { Picks } from "../unsent/picks.ts";
import { questionId } from "../unsent/savers.ts";
import { watchTyping } from "../unsent/typing.ts";
import type { Editor } from "./editor.ts";
import { OpenPrompt, openPrompts } from "./open_prompt.ts";
import { Seen } from "./seen.ts";
import { senderOf } from "./sender.ts";
import { SlashCommands } from "./slash_commands.ts";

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

export class Reading {
  readonly guard: Guard;
  /** The highlighted question, which takes typing while it is on screen. */
  readonly currentId: Signal<string | null> = signal(null);
  /** Whether the person has typed since they came here, or last sent something from here. */
  hasTyped: () => boolean = watchTyping();
  /** Messages up to this seq had been seen when the thread was opened. */
  readonly readSeq: number;
  readonly seen: Seen;
  readonly commands: SlashCommands;
  /** It holds Stop for a moment when a turn has begun, since a press may have been meant for the turn before. */
  readonly stopGuard: Guard = new Guard(() => []);
  /** The long messages that are drawn whole. */
  readonly #wholeIds: Signal<ReadonlySet<string>>;

  #prompts: OpenPrompt[] = [];

  /** A conversation's session, while that is live. */
  readonly session: ReadonlySignal<SessionSummary | undefined> = computed(() => sessionIn(this.editor.id));

  /** A prompt that closes stays while it has unsent words, so that no sentence is cut off. */
  readonly prompts: ReadonlySignal<OpenPrompt[]> = computed(() => {
    const open = openPrompts.value.filter(({ session }) => session.conversation_id === this.editor.id);
    return this.#prompts = [
      ...this.#prompts.filter((each) => !open.includes(each) && each.hasUnsent),
      ...open,
    ];
  });

  /** The thread's own questions that can be answered and are drawn. */
  readonly asked: ReadonlySignal<Question[]> = computed(() => {
    const asking = this.editor.agentMessages.value.filter(({ questions }) => questions.length);
    const drawn = new Set(asking.flatMap((message) => this.partsOf(message).drawn));
    return this.editor.questions.value.filter((question) => drawn.has(question));
  });

  /** Those, and then the prompts'. No other question takes a key. */
  readonly questions: ReadonlySignal<Question[]> = computed(() => [
    ...this.asked.value,
    ...this.prompts.value.flatMap((prompt) => prompt.whyNot.value ? [] : prompt.questions),
  ]);

  constructor(readonly editor: Editor, readonly hit: Hit | null) {
    editor.enter();
    this.guard = senderOf(editor).guard;
    this.readSeq = editor.thread.peek().seen_seq;
    this.seen = new Seen(editor);
    this.commands = new SlashCommands(editor);
    this.#wholeIds = signal(new Set(hit ? [hit.messageId] : []));
    const first = this.prompts.peek().length ? undefined : this.neighbour(1);
    this.currentId.value = first ? questionId(first) : null;
  }

  get current(): Question | undefined {
    return this.questions.value.find((question) => questionId(question) === this.currentId.value);
  }

  get undecided(): Question[] {
    return this.questions.value.filter((question) => !isDecided(this.picksOf(question).answerTo(question)));
  }

  /** The prompt that the person has begun to answer. Send then holds that answer alone, and leaves the draft as it is. */
  get answering(): OpenPrompt | undefined {
    const begun = this.prompts.value.filter((prompt) => !prompt.whyNot.value && prompt.hasUnsent);
    return begun.find(({ questions }) => questions.includes(this.current!)) ?? begun[0];
  }

  /** Why Send is held. A Deny is always taken, so that nothing keeps the person from stopping an agent. */
  get refusal(): string | null {
    const { answering, guard } = this;
    if (answering?.isDeny) return null;
    const isStopped = !answering || guard.stops.value.some(({ holdsAllow }) => holdsAllow);
    return isStopped ? guard.refusal : guard.isFresh.value ? TOO_SOON : null;
  }

  get canResolve(): boolean {
    return this.editor.thread.value.resolved_by !== "person" && !this.prompts.value.length &&
      this.session.value?.state !== "working";
  }

  get canStop(): boolean {
    const { can, turn_since, away } = this.session.value ?? {};
    return Boolean(turn_since && !away && can?.includes("interrupt"));
  }

  get canShowChanges(): boolean {
    return this.session.value !== undefined && !this.session.value.away;
  }

  /** The conversation's session has closed, and its host can reopen it. */
  get canResume(): boolean {
    return Boolean(this.editor.thread.value.resume);
  }

  picksOf(question: Question): Picks {
    return this.prompts.value.find(({ questions }) => questions.includes(question)) ?? this.editor.unsent;
  }

  /** The question after or before the current one. With none, it is the first that has no answer. */
  neighbour(by: 1 | -1): Question | undefined {
    const { current, questions: { value: questions } } = this;
    return current ? questions[questions.indexOf(current) + by] : this.undecided[0] ?? questions[0];
  }

  /** A message's prose and questions, as far as they are drawn, and whether that is all. */
  partsOf(message: AgentMessage): { drawn: Part[]; isWhole: boolean } {
    const parts = splitMessage(message);
    let left = this.#wholeIds.value.has(message.message_id) ? Infinity : SHOWN_AT_FIRST;
    const drawn = parts.slice(0, parts.findIndex((part) => (left -= weightOf(part)) < 0) + 1 || undefined);
    return { drawn, isWhole: drawn.length === parts.length };
  }

  highlight(question: Question): void {
    this.currentId.value = questionId(question);
    this.editor.answeringId.value = question.message_id;
  }

  /** The decisions on the same question, newest first. */
  decidedOn(question: Question): Decision[] {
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
