/** One thread as the server last gave it, with the person's work in it. It lasts as long as the tab. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { LIMITS } from "../../core/limits.ts";
import { isOn, type Place } from "../../core/review/comments.ts";
import { isAnswerable } from "../../core/states.ts";
import { oneLine } from "../../core/text.ts";
import { isReply } from "../../core/posts.ts";
import type { Agent, AgentMessage, Attachment, FoldedThread, Message, Question } from "../../core/wire.ts";
import { reuse } from "../ui/reuse.ts";
import type { Field } from "../unsent/field.ts";
import { Unsent } from "../unsent/unsent.ts";

export class Editor {
  readonly id: string;
  readonly thread: Signal<FoldedThread>;
  readonly unsent: Unsent;
  /** The newest message that the person knows of: it was there when they opened the thread, or has been on screen. */
  readonly knownSeq: Signal<number> = signal(0);
  /** The messages that had a question to answer while the person was at work here, by id. */
  readonly #asking = signal<ReadonlySet<string>>(new Set());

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
  readonly lostQuestions: ReadonlySignal<Question[]> = computed(() => {
    const inMind = this.#asking.value.union(new Set(this.#writtenFor.value?.asking));
    return this.#allQuestions.filter(({ message_id, state }) =>
      inMind.has(message_id) &&
      (state === "superseded" || (state === "closed" && !this.thread.value.resolved_by))
    );
  });

  /** The post that the draft is written to. An arrival does not change it once the draft is begun. */
  readonly target: ReadonlySignal<Message> = computed(() =>
    this.thread.value.messages.find(({ message_id }) => message_id === this.#writtenFor.value?.post) ??
      this.agentMessages.value.findLast(({ seq }) => seq <= this.knownSeq.value) ?? this.lastMessage
  );

  readonly #writtenFor = computed(() => this.unsent.draft.value.value.written_for);

  readonly #sessionsByName = computed(() => {
    const byName = Map.groupBy(this.agentMessages.value, ({ author }) => author.name);
    return new Map(
      [...byName].map(([name, all]) => [name, new Set(all.map(({ author }) => author.session))]),
    );
  });

  constructor(thread: FoldedThread) {
    this.id = thread.thread_id;
    this.thread = signal(thread);
    this.unsent = new Unsent(thread, () => ({
      post: this.target.peek().message_id,
      asking: [...this.#asking.peek()].slice(-LIMITS.questions),
    }));
    this.knownSeq.value = this.lastMessage.seq;
    this.update(thread);
  }

  get machine(): string | undefined {
    return this.thread.peek().machine;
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

  /** The attachment that a comment is on, if its message is not folded away. */
  fileOf(
    place: Pick<Place, "sha256" | "attachment_id">,
  ): { message: AgentMessage; file: Attachment } | undefined {
    const message = this.agentMessages.value.findLast(({ attachments }) =>
      attachments.some((file) => isOn(place, file))
    );
    return message && { message, file: message.attachments.find((file) => isOn(place, file))! };
  }

  /** The posts that the unsent text depends on, which therefore have to stay unfolded. */
  get neededIds(): string[] {
    const picked = this.#allQuestions.filter((question) => this.unsent.hasPick(question));
    const { post, asking = [] } = this.#writtenFor.peek() ?? {};
    const forDraft = post ? [post, ...asking, ...this.#asking.peek()] : [];
    const commented = this.unsent.comments.unsent.peek().flatMap((each) => this.fileOf(each)?.message ?? []);
    return [...[...picked, ...commented].map(({ message_id }) => message_id), ...forDraft];
  }

  update(thread: FoldedThread): void {
    batch(() => {
      const messages = reuse(this.thread.peek().messages, thread.messages, ({ message_id }) => message_id);
      this.thread.value = { ...thread, messages };
      this.unsent.adopt(thread);
      this.#asking.value = this.#asking.peek().union(this.#askingNow);
    });
  }

  /** The person opens the thread. */
  enter(): void {
    this.knownSeq.value = this.lastMessage.seq;
    if (!this.neededIds.length) this.beginAfresh();
  }

  /** Nothing that was written for an earlier question is left. */
  beginAfresh(): void {
    this.#asking.value = this.#askingNow;
  }

  get #askingNow(): Set<string> {
    return new Set(this.questions.peek().map(({ message_id }) => message_id));
  }

  get #allQuestions(): Question[] {
    return this.thread.value.messages.flatMap(({ questions }) => questions);
  }
}
