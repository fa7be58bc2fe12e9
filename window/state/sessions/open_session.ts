/** The session that the address names, with the message that the person is writing to it. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { isEmptyDraft } from "../../../core/states.ts";
import { sessions } from "../lists/sessions.ts";
import type { Shown } from "../place/viewed.ts";
import { Guard } from "../unsent/guard.ts";
import type { DraftValue } from "../unsent/savers.ts";
import { Uploads } from "../unsent/uploads.ts";

interface Draft extends DraftValue {
  /** The `since` of the turn whose question it was begun under. */
  answers?: string;
}

const EMPTY: Draft = { text: "", attachments: [] };

export class OpenSession {
  /** As it was last seen, so that a closed one can offer its resume command. */
  #last?: SessionSummary;
  readonly live: ReadonlySignal<SessionSummary | undefined> = computed(() =>
    sessions.value.find(({ id }) => id === this.id)
  );
  readonly session: ReadonlySignal<SessionSummary | undefined> = computed(() =>
    this.#last = this.live.value ?? this.#last
  );
  /** It has no thread yet for the server to keep it in, so the browser keeps it. */
  readonly draft: Signal<Draft>;
  readonly uploads: Uploads;
  readonly sending: Signal<boolean> = signal(false);
  readonly problem: Signal<string | null> = signal(null);
  /** It changes with the draft, so that a second try at the same message is stored once. */
  idempotencyKey: string = crypto.randomUUID();
  readonly guard: Guard = new Guard(() => {
    const [{ answers }, since] = [this.draft.value, this.live.value?.since];
    const text = "The session has gone on since you began to write.";
    return answers && since && (answers !== since || !this.#askingTurn) ? [{ id: since, text }] : [];
  });

  constructor(readonly id: string) {
    this.draft = signal(JSON.parse(localStorage.getItem(this.#storedAs) ?? "null") ?? EMPTY);
    this.uploads = new Uploads(this, id);
    computed(() => this.#askingTurn).subscribe(() => this.guard.holdBack());
  }

  get files(): Shown[] {
    return this.draft.value.attachments;
  }

  write(change: Partial<DraftValue>): void {
    const before = this.draft.peek();
    this.#keep({ ...before, ...change, answers: isEmptyDraft(before) ? this.#askingTurn : before.answers });
  }

  /** The turn that a Send answers. Once a stop is accepted, that is the one on screen. */
  get knownSince(): string | undefined {
    return this.draft.peek().answers && this.#askingTurn;
  }

  get #askingTurn(): string | undefined {
    const session = this.live.value;
    return session?.asks ? session.since : undefined;
  }

  #keep(draft: Draft): void {
    this.draft.value = draft;
    [this.idempotencyKey, this.problem.value] = [crypto.randomUUID(), null];
    if (isEmptyDraft(draft)) localStorage.removeItem(this.#storedAs);
    else localStorage.setItem(this.#storedAs, JSON.stringify(draft));
  }

  get #storedAs(): string {
    return `inbox.message.${this.id}`;
  }
}

const known = new Map<string, OpenSession>();

/** It lasts as long as the tab, so that leaving it loses no upload. */
export function sessionWith(id: string): OpenSession {
  if (!known.has(id)) known.set(id, new OpenSession(id));
  return known.get(id)!;
}

export const openSession: Signal<OpenSession | null> = signal(null);
