/** One thread as the server last gave it, with the person's work in it. It lasts as long as the tab. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { LIMITS } from "../../../core/limits.ts";
import { ownId } from "../../../core/machines/ids.ts";
import { distinctAgents, isAgentMessage, isReply, isTyped } from "../../../core/posts.ts";
import type { WrittenFor } from "../../../core/requests.ts";
import { isOn, type Place } from "../../../core/review/comments.ts";
import { isSnapshot } from "../../../core/review/snapshot.ts";
import { isAnswerable } from "../../../core/states.ts";
import { oneLine } from "../../../core/text.ts";
import type {
  Agent,
  AgentMessage,
  Attachment,
  FoldedThread,
  Message,
  Question,
  Reply,
} from "../../../core/wire.ts";
import { reuse } from "../../basics/reuse.ts";
import type { Field } from "../unsent/field.ts";
import { Unsent } from "../unsent/unsent.ts";
import { Snapshots } from "./snapshots.ts";

/** What words can be written to: an agent's post, a reply, or a conversation itself. */
export type Addressee = Pick<AgentMessage, "message_id" | "author"> | Reply;

export class Editor {
  readonly id: string;
  readonly thread: Signal<FoldedThread>;
  readonly unsent: Unsent;
  readonly snapshots: Snapshots = new Snapshots();
  /** The newest message that the person knows of: it was there when they opened the thread, or has been on screen. */
  readonly knownSeq: Signal<number> = signal(0);
  /** The messages that had a question to answer while the person was at work here, by id. */
  readonly #asking = signal<ReadonlySet<string>>(new Set());
  /** The message whose question last had the focus. */
  readonly answeringId: Signal<string> = signal("");
  /** The posts that the person chose for words that they have not begun yet. */
  readonly #chosenIds = signal<string[]>([]);

  readonly agentMessages: ReadonlySignal<AgentMessage[]> = computed(() =>
    this.thread.value.messages.filter(isAgentMessage)
  );

  /** The questions that can be answered, which an agent's resolve does not take away. */
  readonly questions: ReadonlySignal<Question[]> = computed(() =>
    this.#allQuestions.filter((question) =>
      isAnswerable(question) || (question.state === "closed" && this.thread.value.resolved_by === "agent")
    )
  );

  /** The posts that the words are written to. An arrival does not change them once the draft is begun. */
  readonly targets: ReadonlySignal<Addressee[]> = computed(() => {
    const { post, also = [] } = this.#writtenFor.value ?? {};
    const named = (post ? [post, ...also] : this.#chosenIds.value).flatMap((id) => this.post(id) ?? []);
    return named.length ? named : this.#likelyTargets;
  });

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
    this.unsent = new Unsent(thread, () => this.#writtenTo(this.targets.peek()));
    this.knownSeq.value = this.lastAgentSeq;
    this.update(thread);
  }

  get machine(): string | undefined {
    return this.thread.peek().machine;
  }

  get isConversation(): boolean {
    return this.thread.peek().kind === "conversation";
  }

  get lastAgentSeq(): number {
    return this.agentMessages.value.at(-1)?.seq ?? 0;
  }

  /** The end of a turn, while nothing has come after it. */
  get endedTurn(): AgentMessage | undefined {
    const last = this.thread.value.messages.at(-1);
    return last && isAgentMessage(last) && last.turn ? last : undefined;
  }

  /** The subject, short enough for a sentence. */
  get title(): string {
    return oneLine(this.thread.peek().subject, 60);
  }

  /** The fields that a Send reads. */
  get fields(): Pick<Field<unknown>, "conflict" | "safety">[] {
    return [this.unsent.draft, ...this.questions.value.map((question) => this.unsent.pick(question))];
  }

  /** A post, if it is not folded away. A conversation's own id stands for its session. */
  post(id: string): Addressee | undefined {
    const { messages, author } = this.thread.value;
    const post = messages.find(({ message_id }) => message_id === id);
    return post && !isTyped(post)
      ? post
      : this.isConversation && id === ownId(this.id, this.machine)
      ? { message_id: id, author }
      : undefined;
  }

  /** Who gets what is written to these posts: a message's author, or those who got a reply's words. */
  readersOf(...posts: Addressee[]): Agent[] {
    const heirs = new Map(Object.entries(this.thread.value.heirs));
    const agents = posts.flatMap((post) =>
      "deliveries" in post
        ? post.deliveries.map(({ to }) => to).filter(({ session }) =>
          post.words_to?.includes(session) ?? true
        )
        : post.author
    );
    return distinctAgents(agents.map((agent) => heirs.get(agent.session) ?? agent));
  }

  /** For each agent that can be written to, its newest message that the person knows of. */
  get addressable(): AgentMessage[] {
    const known = this.agentMessages.value.filter(({ seq }) => seq <= this.knownSeq.value);
    return [...new Map(known.map((message) => [this.readersOf(message)[0]!.session, message])).values()];
  }

  /** Whether a message's author gets what is written to these posts. */
  reaches(posts: Addressee[], message: Addressee): boolean {
    const [{ session }] = this.readersOf(message) as [Agent];
    return this.readersOf(...posts).some((reader) => reader.session === session);
  }

  writeTo(posts: Addressee[]): void {
    if (!posts.length) return;
    this.#chosenIds.value = posts.map(({ message_id }) => message_id);
    this.unsent.write({ written_for: this.#writtenTo(posts) });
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

  /** A comment in a conversation may name a snapshot by its hash alone. */
  isOnSnapshot(place: Pick<Place, "sha256" | "attachment_id">): boolean {
    const { sha256, attachment_id: id = sha256 } = place;
    return this.isConversation && isSnapshot({ id, sha256 }) && !this.fileOf(place);
  }

  /** The post whose reader gets a comment. For one on a snapshot, that is the conversation itself. */
  commentedPost(place: Place): Addressee | undefined {
    return this.isOnSnapshot(place) ? this.post(ownId(this.id, this.machine)) : this.fileOf(place)?.message;
  }

  /** The posts that the unsent text depends on, which therefore have to stay unfolded. */
  get neededIds(): string[] {
    const picked = this.#allQuestions.filter((question) => this.unsent.hasPick(question));
    const { post, also = [], asking = [] } = this.#writtenFor.peek() ?? {};
    const forDraft = post ? [post, ...also, ...asking, ...this.#asking.peek()] : [];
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
    this.knownSeq.value = this.lastAgentSeq;
    if (!this.neededIds.length) this.beginAfresh();
  }

  /** Nothing that was written for an earlier question is left. */
  beginAfresh(): void {
    [this.#asking.value, this.#chosenIds.value, this.answeringId.value] = [this.#askingNow, [], ""];
  }

  #writtenTo(posts: Addressee[]): WrittenFor {
    const [post = "", ...also] = posts.map(({ message_id }) => message_id);
    return {
      post,
      also,
      asking: [...this.#asking.peek(), ...[this.endedTurn?.message_id ?? []].flat()].slice(-LIMITS.questions),
    };
  }

  /** Words are for those whom the person is answering, and otherwise for whoever wrote last. */
  get #likelyTargets(): Addressee[] {
    const picked = this.questions.value.filter((question) => this.unsent.hasPick(question));
    const looked = this.questions.value.filter(({ message_id }) => message_id === this.answeringId.value);
    const asking = (picked.length ? picked : looked).map(({ message_id }) => this.post(message_id)!);
    const askers = this.addressable.filter((message) => this.reaches(asking, message));
    const newest = this.agentMessages.value.findLast(({ seq }) => seq <= this.knownSeq.value);
    return askers.length
      ? askers
      : [newest ?? this.agentMessages.value.at(-1) ?? this.post(ownId(this.id, this.machine))!];
  }

  /** The questions that were withdrawn or closed while the person was answering. */
  get lostQuestions(): Question[] {
    const inMind = this.#asking.value.union(new Set(this.#writtenFor.value?.asking));
    return this.#allQuestions.filter(({ message_id, state }) =>
      inMind.has(message_id) &&
      (state === "superseded" || (state === "closed" && !this.thread.value.resolved_by))
    );
  }

  /** The post with which the session went on from the ended turn that the draft was begun under. */
  get wentOnWith(): Message | undefined {
    const { messages } = this.thread.value;
    const from = this.agentMessages.value.find(({ message_id, turn }) =>
      turn && this.#writtenFor.value?.asking.includes(message_id)
    );
    return from && messages.findLast((post) => post.seq > from.seq && !isReply(post));
  }

  get #askingNow(): Set<string> {
    return new Set(this.questions.peek().map(({ message_id }) => message_id));
  }

  get #allQuestions(): Question[] {
    return this.thread.value.messages.flatMap(({ questions }) => questions);
  }
}
