/** Send, for one thread. A failure keeps everything, and the retry has the same idempotency key. */
import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { AnswerInput, SendRequest } from "../../core/requests.ts";
import type { AgentMessage, Question } from "../../core/wire.ts";
import { post } from "../connection/api.ts";
import type { Field } from "../unsent/field.ts";
import { type DraftValue, EMPTY_DRAFT } from "../unsent/savers.ts";

export interface Problem {
  message: string;
  remedy: "retry" | "reopen" | null;
}

/** What a Send reads of a thread's editor. */
interface Composed {
  target: ReadonlySignal<AgentMessage>;
  answered: ReadonlySignal<Question[]>;
  draft: Field<DraftValue>;
  fields: (Field<AnswerInput> | Field<DraftValue>)[];
  uploads: Set<Promise<void>>;
  pick(question: Question): Field<AnswerInput>;
}

export class Sender {
  readonly sending: Signal<boolean> = signal(false);
  readonly problem: Signal<Problem | null> = signal(null);
  #key = crypto.randomUUID();
  /** A Send that got no answer. It may have landed, and then only the same request finds that out. */
  #unanswered: SendRequest | null = null;

  constructor(readonly editor: Composed) {}

  /** Resolves with whether the reply is on the server's disk. */
  async send({ reopen = false } = {}): Promise<boolean> {
    if (this.sending.peek()) return false;
    const { editor } = this;
    const path = `messages/${editor.target.peek().message_id}`;
    this.sending.value = true;
    this.problem.value = null;
    let request: SendRequest | null = null;
    try {
      if (reopen) await post(`${path}/resolve`, { resolved: false });
      await Promise.all(editor.uploads);
      await Promise.all(editor.fields.map((field) => field.flush()));
      request = this.#request() ?? this.#unanswered;
      if (!request) throw new Error("Pick an answer or write a reply first.");
      const ownEcho = (field: unknown): boolean =>
        field === editor.draft && request?.words === this.#unanswered?.words;
      if (editor.fields.some((field) => field.conflict.peek() && !ownEcho(field))) {
        throw new Error("Another tab changed this too. Choose which version to keep, then Send.");
      }
      await post(`${path}/reply`, request);
      this.#sent(request);
      return true;
    } catch (error) {
      this.#failed(error, request);
      return false;
    } finally {
      this.sending.value = false;
    }
  }

  #request(): SendRequest | null {
    const { editor } = this;
    const questions = editor.answered.peek().map((question) => {
      const { revision, value } = editor.pick(question);
      return { message_id: question.message_id, key: question.key, revision, answer: value.peek() };
    });
    const { text: words, attachments: files } = editor.draft.value.peek();
    if (!questions.length && !words.trim() && !files.length) return null;
    const attachments = files.map(({ sha256, name }) => ({ sha256, name }));
    return {
      idempotency_key: this.#key,
      words,
      questions,
      attachments,
      draft_revision: editor.draft.revision,
    };
  }

  #sent({ words = "", attachments: sent = [], draft_revision = 0 }: SendRequest): void {
    const { draft } = this.editor;
    const { text, attachments } = draft.value.peek();
    // What was typed while the Send was on its way starts the next draft.
    const rest = text.startsWith(words) ? text.slice(words.length) : text;
    draft.reset({ value: EMPTY_DRAFT, revision: draft_revision + 1 }, {
      text: rest,
      attachments: attachments.filter((file) => !sent.some(({ sha256 }) => sha256 === file.sha256)),
    });
    this.#renew();
  }

  #failed(error: unknown, request: SendRequest | null): void {
    if (hasCode(error, "thread_resolved")) {
      this.problem.value = { message: "Not sent: this thread has been resolved.", remedy: "reopen" };
    } else if (hasCode(error, "idempotency_key_reused")) {
      this.#renew();
      this.problem.value = {
        message: "Your earlier Send did arrive. Send again to add what is still here.",
        remedy: null,
      };
    } else if (hasCode(error, "inbox_unavailable", "write_failed", "internal_error")) {
      this.#unanswered = request;
      this.problem.value = { message: `Not sent. ${error.message} Everything is kept.`, remedy: "retry" };
    } else this.problem.value = { message: messageOf(error), remedy: null };
  }

  #renew(): void {
    this.#key = crypto.randomUUID();
    this.#unanswered = null;
  }
}
