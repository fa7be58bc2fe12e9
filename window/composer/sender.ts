/** Send, for one thread. What goes is what the composer showed when Send was pressed, or nothing. */
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type ErrorCode, hasCode, messageOf, NO_ANSWER } from "../../core/errors.ts";
import { isReply } from "../../core/posts.ts";
import type { Draft } from "../../core/wire.ts";
import { call } from "../connection/api.ts";
import type { Editor } from "../thread/editor.ts";
import { readThread } from "../thread/editors.ts";
import { setResolved } from "../thread/resolved.ts";
import { showToast } from "../ui/overlays.ts";
import { isEmpty, isSame, isStoredAs, type Outgoing, outgoingOf, requestOf } from "./outgoing.ts";
import { resolvedWarning, type Warning, warningsOf } from "./warnings.ts";

/** A second press within this many milliseconds of a stop is a slip: nobody has read the warning by then. */
const SLIP = 400;

/** The refusals which say that this tab's view of the thread was out of date. */
const BEHIND: ErrorCode[] = [
  "thread_changed",
  "thread_resolved",
  "question_already_sent",
  "question_superseded",
  "question_revision_conflict",
  "idempotency_key_reused",
];

const TEXTS = {
  empty: "Pick an answer or write a reply first.",
  conflict: "Not sent. Another tab changed this too. Choose which version to keep, then Send.",
  warned: "Not sent, since this changed under your answer. If you still mean it, Send again.",
  changed: "Not sent: what would go changed as you pressed Send. Check it, then Send again.",
  unconfirmed: "did not answer. Everything is kept, and Retry cannot send it twice.",
  earlier: "Your earlier Send did arrive. What is here now has not been sent.",
};

/** Why a Send did not go. It shows for as long as its cause holds. */
class Problem extends Error {
  constructor(message: string, readonly holds: () => unknown, readonly canRetry = false) {
    super(message);
  }
}

export interface SendOptions {
  /** A warning whose own button was pressed, and which therefore does not stop this Send. */
  heeded?: Warning;
  /** Into the running turn. */
  now?: boolean;
}

class Sender {
  readonly outgoing: ReadonlySignal<Outgoing> = computed(() => outgoingOf(this.editor));
  readonly sending: Signal<boolean> = signal(false);
  readonly problem: Signal<Problem | null> = signal(null);
  /** It changes only once a Send has landed, so that of several tries at most one does. */
  #key = crypto.randomUUID();
  /** The tries that got no answer, each with the newest seq before it. Any of them may have landed. */
  #unanswered: { outgoing: Outgoing; after: number }[] = [];
  /** When each warning first stopped a Send, by its id. */
  readonly #stops = new Map<string, number>();

  constructor(readonly editor: Editor) {
    effect(() => {
      if (this.problem.value && !this.problem.value.holds()) this.problem.value = null;
    });
    editor.thread.subscribe(() => this.sending.peek() || this.#takeLanded());
  }

  /** Resolves with whether all that was shown is on the server's disk. */
  async send({ heeded, now }: SendOptions = {}): Promise<boolean> {
    if (this.sending.peek()) return false;
    if (heeded) this.#stops.set(heeded.id, -Infinity);
    [this.sending.value, this.problem.value] = [true, null];
    try {
      return await this.#deliver(this.outgoing.peek(), now);
    } catch (error) {
      if (this.#takeLanded()) return !this.#hasContent();
      this.problem.value = this.#problemOf(error);
      return false;
    } finally {
      this.sending.value = false;
    }
  }

  async #deliver(pressed: Outgoing, now?: boolean): Promise<boolean> {
    const { unsent } = this.editor;
    if (isEmpty(pressed)) throw new Problem(TEXTS.empty, () => !this.#hasContent());
    if (this.#unanswered.length && await this.#catchUp()) return !this.#hasContent();
    await unsent.uploads.run();
    await unsent.flush();
    try {
      await this.#post(pressed, now);
    } catch (error) {
      if (!hasCode(error, ...BEHIND)) throw error;
      // Once this tab has caught up, the checks decide whether what it missed matters.
      if (await this.#catchUp()) return !this.#hasContent();
      await this.#post(pressed, now);
    }
    return true;
  }

  /** Reads the thread, and resolves with whether an earlier try is in it. */
  async #catchUp(): Promise<boolean> {
    await readThread(this.editor.id);
    return this.#takeLanded();
  }

  async #post(pressed: Outgoing, now?: boolean): Promise<void> {
    this.#check(pressed);
    const outgoing = this.outgoing.peek();
    const request = { ...requestOf(this.editor, outgoing, this.#key), now };
    const after = request.known_seq ?? 0;
    if (resolvedWarning(this.editor)) await setResolved(this.editor.id, false, after);
    try {
      this.#landed(
        outgoing,
        (await call("POST /messages/:id/reply", {
          id: outgoing.replyTo,
          within: this.editor.id,
          body: request,
        })).draft,
      );
    } catch (error) {
      if (hasCode(error, ...NO_ANSWER, "internal_error")) this.#unanswered.push({ outgoing, after });
      throw error;
    }
  }

  /** Stops a Send that would not be what the person saw and meant. */
  #check(pressed: Outgoing): void {
    const { editor, editor: { unsent: { uploads } } } = this;
    const hasConflict = (): boolean => editor.fields.some(({ conflict }) => conflict.value);
    if (hasConflict()) throw new Problem(TEXTS.conflict, hasConflict);
    if (uploads.failed) {
      throw new Problem(`Not sent: “${uploads.failed.name}” did not upload.`, () => uploads.failed, true);
    }
    const now = performance.now();
    const unread = warningsOf(editor).filter(({ id }) => now - (this.#stops.get(id) ?? now) < SLIP);
    for (const { id } of unread) this.#stops.set(id, this.#stops.get(id) ?? now);
    if (unread.length) throw new Problem(TEXTS.warned, () => warningsOf(editor).length);
    const shown = this.outgoing.peek();
    if (!isSame(pressed, shown)) throw new Problem(TEXTS.changed, () => isSame(shown, this.outgoing.value));
  }

  #problemOf(error: unknown): Problem {
    if (error instanceof Problem) return error;
    const text = this.#unanswered.length
      ? `${this.editor.machine ?? "The Inbox"} ${TEXTS.unconfirmed}`
      : `Not sent. ${messageOf(error)} Everything is kept.`;
    return new Problem(text, () => this.#hasContent(), true);
  }

  #hasContent(): boolean {
    return !isEmpty(this.outgoing.value);
  }

  /** Looks in the thread for a try that got no answer, and says whether it had landed. */
  #takeLanded(): boolean {
    const { messages, draft } = this.editor.thread.peek();
    const landed = this.#unanswered.find(({ outgoing, after }) =>
      messages.some((each) => each.seq > after && isReply(each) && isStoredAs(outgoing, each))
    );
    if (!landed) return false;
    this.#landed(landed.outgoing, draft);
    this.problem.value = new Problem(TEXTS.earlier, () => this.#hasContent());
    return true;
  }

  #landed(sent: Outgoing, stored: Draft): void {
    const { editor } = this;
    [this.#key, this.#unanswered] = [crypto.randomUUID(), []];
    batch(() => {
      editor.beginAfresh();
      editor.unsent.takeOutDraft(
        { text: sent.text, attachments: sent.files, comments: sent.comments },
        stored,
      );
      for (const { question, answer } of sent.remarks) editor.unsent.takeOutRemark(question, answer);
    });
    showToast(`Sent: ${editor.title}`);
  }
}

const senders = new WeakMap<Editor, Sender>();

export function senderOf(editor: Editor): Sender {
  if (!senders.has(editor)) senders.set(editor, new Sender(editor));
  return senders.get(editor)!;
}
