/** Which of a thread's new messages have been on screen. */
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { call } from "../connection/api.ts";
import type { Editor } from "./editor.ts";

/** A message that has not been on screen, or a fold with several. */
interface Unseen {
  seq: number;
  count: number;
}

export class Seen {
  readonly #shownSeqs = signal<ReadonlySet<number>>(new Set());
  /** The seq up to which the server was told that all is seen. */
  readonly #toldSeq = signal(0);

  /** Oldest first. */
  readonly unseen: ReadonlySignal<Unseen[]> = computed(() => {
    const { agentMessages, thread, isConversation, lastAgentSeq } = this.editor;
    // An earlier turn has been answered, so the person read it, if only in the terminal.
    const messages = agentMessages.value.filter(({ seq, turn }) =>
      !this.#shownSeqs.value.has(seq) && (!turn || seq === lastAgentSeq)
    );
    const folds = thread.value.folds.filter(({ unseen }) => unseen && !isConversation);
    return [
      ...messages.map(({ seq }) => ({ seq, count: 1 })),
      ...folds.map(({ last_seq, unseen }) => ({ seq: last_seq, count: unseen })),
    ].filter(({ seq }) => seq > this.#seenSeq).sort((a, b) => a.seq - b.seq);
  });

  constructor(readonly editor: Editor) {}

  /**
   * The messages with these seqs are on screen. They count as seen only in a window that has the focus. The server keeps one
   * seq, so it hears of none past one that was not seen.
   */
  note(seqs: number[], hasFocus: boolean): void {
    const { knownSeq, agentMessages } = this.editor;
    knownSeq.value = Math.max(knownSeq.peek(), ...seqs);
    if (!hasFocus) return;
    const shown = this.#shownSeqs.peek();
    if (seqs.some((seq) => !shown.has(seq))) this.#shownSeqs.value = shown.union(new Set(seqs));
    const firstUnseen = this.unseen.peek()[0]?.seq ?? Infinity;
    // If this fails, the next look at the screen tries again.
    this.tell(agentMessages.peek().findLast(({ seq }) => seq < firstUnseen)?.seq ?? 0).catch(() => {});
  }

  async tell(seq: number): Promise<void> {
    if (seq <= this.#seenSeq) return;
    this.editor.knownSeq.value = Math.max(this.editor.knownSeq.peek(), seq);
    this.#toldSeq.value = seq;
    try {
      await call("POST /threads/:id/seen", { id: this.editor.id, body: { seq } });
    } catch (error) {
      this.#toldSeq.value = 0;
      throw error;
    }
  }

  get #seenSeq(): number {
    return Math.max(this.editor.thread.value.seen_seq, this.#toldSeq.value);
  }
}
