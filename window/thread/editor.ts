/** One thread as the server last gave it, with the person's work in it. It lasts as long as the tab. */
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isAnswerable } from "../../core/states.ts";
import { oneLine } from "../../core/text.ts";
import {
  type Agent,
  type AgentMessage,
  type FoldedThread,
  isReply,
  type Message,
  type Question,
  type Reply,
} from "../../core/wire.ts";
import { reuse } from "../ui/reuse.ts";
import type { Field } from "../unsent/field.ts";
import { isEmptyDraft, questionId } from "../unsent/savers.ts";
import { Unsent } from "../unsent/unsent.ts";

export class Editor {
  readonly id: string;
  readonly thread: Signal<FoldedThread>;
  readonly unsent: Unsent;
  /** The newest message that the person knows of: it was there when they opened the thread, or has been on screen. */
  readonly knownSeq: Signal<number> = signal(0);
  /** The reply that the draft corrects. */
  readonly corrected: Signal<Reply | null> = signal(null);
  /** `knownSeq` as it was when the draft was begun, so that an arrival cannot redirect it. */
  readonly #addressedSeq = signal(0);
  /** The ids of the questions that the person may have had in mind for what they have not sent. */
  readonly #inMind = signal<ReadonlySet<string>>(new Set());

  readonly agentMessages: ReadonlySignal<AgentMessage[]> = computed(() =>
    this.thread.value.messages.filter((each): each is AgentMessage => !isReply(each))
  );

  /** The questions that can be answered, which an agent's resolve does not take away. */
  readonly questions: ReadonlySignal<Question[]> = computed(() =>
    this.#allQuestions.filter((question) =>
      isAnswerable(question) || (question.state === "closed" && this.thread.value.resolved_by === "agent")
    )
  );

  /** The questions that were withdrawn or closed while the person was answering. */
  readonly lostQuestions: ReadonlySignal<Question[]> = computed(() =>
    this.#allQuestions.filter((question) =>
      this.#inMind.value.has(questionId(question)) &&
      (question.state === "superseded" || (question.state === "closed" && !this.thread.value.resolved_by))
    )
  );

  /** The post that the draft is written to. */
  readonly target: ReadonlySignal<Message> = computed(() =>
    this.corrected.value ?? this.agentMessages.value.findLast(({ seq }) => seq <= this.#addressedSeq.value) ??
      this.lastMessage
  );

  readonly #sessionsByName = computed(() => {
    const byName = Map.groupBy(this.agentMessages.value, ({ author }) => author.name);
    return new Map(
      [...byName].map(([name, all]) => [name, new Set(all.map(({ author }) => author.session))]),
    );
  });

  constructor(thread: FoldedThread) {
    this.id = thread.thread_id;
    this.thread = signal(thread);
    this.unsent = new Unsent(thread);
    this.knownSeq.value = this.#addressedSeq.value = this.lastMessage.seq;
    // Text from before this tab was written for what the person had seen, whatever has replaced that since.
    const seen = this.agentMessages.peek().filter(({ seq }) => seq <= thread.seen_seq);
    if (this.lastMessage.seq > thread.seen_seq) {
      this.#inMind.value = new Set(seen.flatMap(({ questions }) => questions).map(questionId));
    }
    this.update(thread);
    effect(() => {
      if (!isEmptyDraft(this.unsent.draft.value.value)) return;
      this.#addressedSeq.value = this.knownSeq.value;
      this.corrected.value = null;
    });
  }

  /** A folded thread always has its last message. */
  get lastMessage(): AgentMessage {
    return this.agentMessages.value.at(-1)!;
  }

  /** The subject, short enough for a sentence. */
  get title(): string {
    return oneLine(this.thread.peek().subject, 60);
  }

  /** The fields that a Send reads. */
  get fields(): Pick<Field<unknown>, "conflict" | "safety">[] {
    return [this.unsent.draft, ...this.questions.value.map((question) => this.unsent.pick(question))];
  }

  /** An agent's name, with the end of its session's id where two in the thread share that name. */
  nameOf({ name, session }: Agent): string {
    const isShared = (this.#sessionsByName.value.get(name)?.size ?? 0) > 1;
    return oneLine(name, 40) + (isShared ? ` (${oneLine(session.slice(-4), 4)})` : "");
  }

  /** The posts that the unsent text depends on, which therefore have to stay unfolded. */
  get neededIds(): string[] {
    const picked = this.#allQuestions.filter((question) => this.unsent.hasPick(question));
    if (isEmptyDraft(this.unsent.draft.value.peek())) return picked.map(({ message_id }) => message_id);
    const inMind = this.#allQuestions.filter((question) => this.#inMind.peek().has(questionId(question)));
    return [this.target.peek(), ...picked, ...inMind].map(({ message_id }) => message_id);
  }

  update(thread: FoldedThread): void {
    batch(() => {
      const messages = reuse(this.thread.peek().messages, thread.messages, ({ message_id }) => message_id);
      this.thread.value = { ...thread, messages };
      this.unsent.adopt(thread);
      this.#inMind.value = this.#inMind.peek().union(new Set(this.questions.peek().map(questionId)));
    });
  }

  /** The person opens the thread. */
  enter(): void {
    this.knownSeq.value = this.lastMessage.seq;
    if (!this.neededIds.length) this.beginAfresh();
  }

  /** Nothing that was written for an earlier question is left. */
  beginAfresh(): void {
    this.#inMind.value = new Set(this.questions.peek().map(questionId));
  }

  get #allQuestions(): Question[] {
    return this.thread.value.messages.flatMap(({ questions }) => questions);
  }
}
