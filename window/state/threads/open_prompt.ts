/** A host's own dialog, with what the person has picked at it. A pick stays in this page, since a prompt often holds secrets. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { AnswerInput } from "../../../core/requests.ts";
import { DENY } from "../../../core/sessions/allow.ts";
import type { PromptKind } from "../../../core/sessions/report.ts";
import type { PromptCard, SessionSummary } from "../../../core/sessions/wire.ts";
import { spelledOut } from "../../../core/text.ts";
import type { Question } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";
import { sessions } from "../lists/sessions.ts";
import { Comments, type Written } from "../unsent/comments.ts";
import { type Held, Picks } from "../unsent/picks.ts";

/** A plan as it was shown, with the comments that its Deny had. */
export interface DeniedPlan {
  text: string;
  comments: Written[];
}

const KEPT = "inbox.plan/";

/** What each session's next plan is compared with, by the session's id. */
const deniedPlans = new Map<string, DeniedPlan[]>();

export class OpenPrompt extends Picks {
  /** The earlier versions of a plan, oldest first. */
  readonly denied: DeniedPlan[] = [];
  override readonly isPermission: boolean;
  /** Until it has come whole, there is no question to answer. */
  readonly card: Fetched<PromptCard> = new Fetched(async () =>
    this.card.last.peek() ?? await call("GET /prompts/:id", { id: this.id })
  );
  readonly state: Signal<"open" | "sending" | "answered"> = signal("open");
  readonly problem: Signal<string | null> = signal(null);
  readonly #picks = new Map<Question, Signal<AnswerInput>>();
  readonly #comments: Signal<Written[]>;
  /** On the lines of a plan. They go as the reason of a Deny. */
  readonly comments: Comments;

  /** Why it cannot be answered from here, if it cannot. */
  readonly whyNot: ReadonlySignal<string | null> = computed(() => {
    const session = sessions.value.find(({ id }) => id === this.session.id);
    const prompt = session?.prompts.find(({ id }) => id === this.id);
    if (!session || !prompt) return "This prompt has closed.";
    if (session.away) return `${session.machine} is away, so this can only be answered in its terminal.`;
    return prompt.answerable ? null : `Answer it in its terminal. ${prompt.only_shown}`;
  });

  constructor(readonly id: string, readonly kind: PromptKind, readonly session: SessionSummary) {
    super();
    this.isPermission = kind !== "question";
    this.#comments = signal(JSON.parse(sessionStorage.getItem(KEPT + id) ?? "[]"));
    this.comments = new Comments(this.#comments, (all) => this.#keep(all));
    if (kind !== "plan") return;
    // They are taken out, so that a plan which is answered in its terminal hands nothing on to an unrelated one.
    this.denied = deniedPlans.get(session.id) ?? [];
    deniedPlans.delete(session.id);
  }

  /** A plan's comments take long to write and hold no password, so they outlast a reload of the tab. */
  #keep(comments: Written[]): void {
    this.#comments.value = comments;
    if (comments.length) sessionStorage.setItem(KEPT + this.id, JSON.stringify(comments));
    else sessionStorage.removeItem(KEPT + this.id);
  }

  /** Its answer is about to go. The session may raise its next plan before that is confirmed. */
  handOnComments(): void {
    if (this.kind !== "plan") return;
    const [text, comments] = [spelledOut(this.card.last.peek()?.detail ?? ""), this.#comments.peek()];
    const own = comments.length ? [{ text, comments }] : [];
    deniedPlans.set(this.session.id, this.isDeny ? [...this.denied, ...own] : []);
  }

  get questions(): Question[] {
    return this.card.last.value?.questions ?? [];
  }

  get hasUnsent(): boolean {
    return this.state.value !== "answered" &&
      (this.#comments.value.length > 0 || this.questions.some((each) => this.hasPick(each)));
  }

  get isDeny(): boolean {
    return this.isPermission && this.questions.some((each) => this.answerTo(each).selected?.includes(DENY));
  }

  pick(question: Question): Held {
    const value = this.#picks.get(question) ?? signal({});
    this.#picks.set(question, value);
    return { value, edit: (answer) => void ([value.value, this.problem.value] = [answer, null]) };
  }

  clear(): void {
    for (const question of this.questions) this.pick(question).edit({});
    this.#keep([]);
  }
}

let known = new Map<string, OpenPrompt>();

/** Each lasts as long as the tab and the dialog, so that a look at another thread loses no pick or comment. */
export const openPrompts: ReadonlySignal<OpenPrompt[]> = computed(() => {
  const all = sessions.value.flatMap((session) =>
    session.prompts.map(({ id, kind }) => known.get(id) ?? new OpenPrompt(id, kind, session))
  );
  known = new Map(all.map((prompt) => [prompt.id, prompt]));
  return all;
});
