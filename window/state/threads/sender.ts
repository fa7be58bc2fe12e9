/** Send, for one thread. What goes is what the composer showed when Send was pressed, or nothing. */
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type ErrorCode, hasCode, messageOf, NO_ANSWER } from "../../../core/errors.ts";
import { isReply } from "../../../core/posts.ts";
import type { Draft, FoldedThread, Question } from "../../../core/wire.ts";
import { showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { Guard, type Stop } from "../unsent/guard.ts";
import { questionId } from "../unsent/savers.ts";
import type { Editor } from "./editor.ts";
import { readThread } from "./editors.ts";
import type { OpenPrompt } from "./open_prompt.ts";
import { isEmpty, isSame, isStoredAs, type Outgoing, outgoingOf, replyToOf, requestOf } from "./outgoing.ts";
import { setResolved } from "./resolved.ts";
import { stopsIn } from "./stops.ts";
import { unfoldNewerVersions } from "./verdicts.ts";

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

class Sender {
  readonly outgoing: ReadonlySignal<Outgoing> = computed(() => outgoingOf(this.editor));
  readonly sending: Signal<boolean> = signal(false);
  readonly problem: Signal<Problem | null> = signal(null);
  /** It changes only once a Send has landed, so that of several tries at most one does. */
  #key = crypto.randomUUID();
  /** The tries that got no answer, each with the newest seq before it. Any of them may have landed. */
  #unanswered: { outgoing: Outgoing; after: number }[] = [];
  /** What the last Send answered. Its picks show until a read of the thread replaces these objects. */
  #answered = new Set<Question>();
  /** What was unsent here when the window moved on to this thread by itself. */
  readonly #found = signal<(Stop & { holds(): boolean }) | null>(null);

  readonly guard: Guard = new Guard(() => {
    const found = this.#found.value;
    return [...stopsIn(this.editor), ...found?.holds() ? [found] : []];
  });

  constructor(readonly editor: Editor) {
    let before: { thread: FoldedThread; outgoing: Outgoing; news: string } | undefined;
    effect(() => {
      const [thread, outgoing] = [editor.thread.value, this.outgoing.value];
      const news = `${editor.lastAgentSeq} ${thread.resolved_at}`;
      // Only a read of the thread brings a change that the person did not make here.
      const isRead = before && before.thread !== thread;
      if (isRead && (before?.news !== news || !isSame(before.outgoing, outgoing))) this.guard.holdBack();
      before = { thread, outgoing, news };
    });
    effect(() => {
      if (this.problem.value && !this.problem.value.holds()) this.problem.value = null;
    });
    editor.thread.subscribe(() => this.sending.peek() || this.#takeLanded());
  }

  /** The thread has come on screen. With `isUnasked` the window went on to it, and a press may be meant for the last. */
  arrive(isUnasked: boolean, prompt?: OpenPrompt): void {
    const [outgoing, text] = [this.outgoing.peek(), "You began this reply earlier. Check it before it goes."];
    if (isUnasked || this.#hasContent()) this.guard.holdBack();
    const holds = (): boolean =>
      (prompt?.hasUnsent && !prompt.whyNot.value) ||
      (this.#hasContent() && isSame(outgoing, this.outgoing.value));
    this.#found.value = isUnasked
      ? { id: crypto.randomUUID(), text, holds, holdsAllow: Boolean(prompt) }
      : null;
  }

  /** With `now`, into the running turn. Resolves with whether all that was shown is on the server's disk. */
  async send(now = false): Promise<boolean> {
    if (this.sending.peek() || !this.#isReady()) return false;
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

  /** If Send is not ready, this says why. A doubled press that finds nothing to send needs no word. */
  #isReady(): boolean {
    const [{ refusal, isFresh }, pressed] = [this.guard, this.outgoing.peek()];
    const answers = pressed.answers.filter(({ question }) => !this.#answered.has(question));
    if (pressed.answers.length && isEmpty({ ...pressed, answers })) return false;
    const why = isEmpty(pressed) ? TEXTS.empty : refusal;
    if (why && !(isEmpty(pressed) && isFresh.peek())) this.problem.value = this.#refused(why);
    return !why;
  }

  /** A problem that shows until the person changes the reply or accepts a stop. */
  #refused(why: string): Problem {
    const { stops } = this.guard;
    const [shown, stopCount] = [this.outgoing.peek(), stops.peek().length];
    return new Problem(why, () => isSame(shown, this.outgoing.value) && stops.value.length >= stopCount);
  }

  async #deliver(pressed: Outgoing, now?: boolean): Promise<boolean> {
    const { unsent } = this.editor;
    if (this.#unanswered.length && await this.#catchUp()) return !this.#hasContent();
    await unsent.uploads.run();
    await unsent.flush();
    await unfoldNewerVersions(this.editor);
    // A Send that names an older revision leaves the draft on the server, where any tab could send it again.
    if (unsent.draft.isInDoubt) throw new Error(`${this.editor.machine ?? "The Inbox"} did not answer.`);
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
    const outgoing = this.#checked(pressed);
    const request = { ...requestOf(this.editor, outgoing, this.#key), now };
    const after = request.known_seq ?? 0;
    if (this.editor.thread.peek().resolved_by && !this.editor.isConversation) {
      await setResolved(this.editor.id, false, after);
    }
    try {
      const [id, within] = [replyToOf(this.editor, outgoing), this.editor.id];
      this.#landed(outgoing, (await call("POST /messages/:id/reply", { id, within, body: request })).draft);
    } catch (error) {
      if (hasCode(error, ...NO_ANSWER, "internal_error")) this.#unanswered.push({ outgoing, after });
      throw error;
    }
  }

  /** What goes, unless that is not what the person saw and meant. Words typed since the press are for the next reply. */
  #checked(pressed: Outgoing): Outgoing {
    const { editor, editor: { unsent: { uploads } } } = this;
    const hasConflict = (): boolean => editor.fields.some(({ conflict }) => conflict.value);
    if (hasConflict()) throw new Problem(TEXTS.conflict, hasConflict);
    if (uploads.failed) {
      throw new Problem(`Not sent: “${uploads.failed.name}” did not upload.`, () => uploads.failed, true);
    }
    if (this.guard.stops.peek().length) throw this.#refused(this.guard.refusal!);
    const { text } = this.outgoing.peek();
    const outgoing = outgoingOf(editor, text.startsWith(pressed.text) ? pressed.text : text);
    if (isSame(pressed, outgoing)) return outgoing;
    throw this.#refused(TEXTS.changed);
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
    const ids = new Set(sent.answers.map(({ question }) => questionId(question)));
    this.#answered = new Set(editor.questions.peek().filter((each) => ids.has(questionId(each))));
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
