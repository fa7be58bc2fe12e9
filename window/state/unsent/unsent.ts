/** All that the person has typed, picked and attached in one thread, and has not sent. */
import { computed } from "@preact/signals";
import type { AnswerInput, Comment, WrittenFor } from "../../../core/requests.ts";
import { isAnswerable, isEmptyDraft } from "../../../core/states.ts";
import type { Draft, Question, Thread } from "../../../core/wire.ts";
import type { Shown } from "../place/viewed.ts";
import { Comments, commentsKey } from "./comments.ts";
import { Field, TYPING_DELAY } from "./field.ts";
import { Picks } from "./picks.ts";
import {
  answerKey,
  draftSaver,
  type DraftValue,
  filesKey,
  inEffect,
  pickSaver,
  questionId,
  savedDraft,
  savedPick,
} from "./savers.ts";
import { Uploads } from "./uploads.ts";

/** Always the same list, so that typing a reply does not draw the open file again. */
const NO_COMMENTS: Comment[] = [];

export class Unsent extends Picks {
  readonly draft: Field<DraftValue>;
  readonly uploads: Uploads;
  readonly #threadId: string;
  readonly #picks = new Map<string, Field<AnswerInput>>();
  readonly comments: Comments = new Comments(
    computed(() => this.draft.value.value.comments ?? NO_COMMENTS),
    // Each comment in a thread is begun on a file, and so has its hash.
    (comments) => this.write({ comments: comments as Comment[] }, TYPING_DELAY),
  );

  /** `inView` says what a draft that is begun now is for. */
  constructor({ thread_id, draft }: Thread, readonly inView: () => WrittenFor) {
    super();
    this.#threadId = thread_id;
    this.draft = new Field(savedDraft(draft), draftSaver(thread_id));
    this.uploads = new Uploads(this, thread_id);
  }

  pick(question: Question): Field<AnswerInput> {
    const id = questionId(question);
    const field = this.#picks.get(id) ?? new Field(savedPick(question), pickSaver(this.#threadId, question));
    this.#picks.set(id, field);
    return field;
  }

  /** Takes what the server has. A pick that was refused while its question was closed gets another try. */
  adopt({ messages, draft }: Thread): void {
    this.draft.adopt(savedDraft(draft));
    for (const question of messages.flatMap(({ questions }) => questions)) {
      const field = this.pick(question);
      field.adopt(savedPick(question));
      if (isAnswerable(question) && field.safety.peek() === "browser") void field.flush();
      // A skip that was sent cannot be taken back.
      if (question.state === "sent" && field.safety.peek() === "saved") {
        field.edit(inEffect(field.value.peek()));
      }
    }
  }

  async flush(): Promise<void> {
    await Promise.all([this.draft, ...this.#picks.values()].map((field) => field.flush()));
  }

  /** Whether closing the tab now would lose something. */
  get needsTab(): boolean {
    return this.uploads.queue.peek().length > 0 ||
      [this.draft, ...this.#picks.values()].some(({ safety }) => safety.peek() === "tab");
  }

  get files(): Shown[] {
    return this.draft.value.value.attachments;
  }

  /** A draft stays written for what it was begun for, until it is sent or emptied. */
  write(change: Partial<DraftValue>, delay = 0): void {
    this.draft.edit(this.#addressed({ ...this.draft.value.peek(), ...change }), delay);
  }

  #addressed(draft: DraftValue): DraftValue {
    return { ...draft, written_for: isEmptyDraft(draft) ? undefined : draft.written_for ?? this.inView() };
  }

  /** Takes what was sent out of the draft. What was typed or attached since starts the next one. */
  takeOutDraft(sent: DraftValue, stored: Draft): void {
    const { text, attachments, comments } = this.draft.value.peek();
    const sentComments = new Set(sent.comments?.map((each) => commentsKey([each])));
    const sentFiles = new Set(sent.attachments.map((file) => filesKey([file])));
    const rest = {
      text: text.startsWith(sent.text) ? text.slice(sent.text.length).trimStart() : text,
      attachments: attachments.filter((file) => !sentFiles.has(filesKey([file]))),
      comments: comments?.filter((each) => !sentComments.has(commentsKey([each]))),
    };
    // The server keeps a draft that another tab saved meanwhile.
    const saved = savedDraft(stored);
    this.draft.restart(
      saved,
      isEmptyDraft(rest) && saved.revision > this.draft.revision ? saved.value : this.#addressed(rest),
    );
  }

  /** Takes a note that was sent as words off its question, unless it has changed since. */
  takeOutRemark(question: Question, sent: AnswerInput): void {
    if (answerKey(this.answerTo(question)) === answerKey(sent)) this.pick(question).edit({});
  }

  /** Adds a paragraph to the draft. */
  append(paragraph: string): void {
    this.write({ text: [this.draft.value.peek().text.trimEnd(), paragraph].filter(Boolean).join("\n\n") });
  }
}
