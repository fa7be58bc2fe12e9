/** What the process beside an agent says of a live session, and is asked about it. None of it is ever stored. */

export type SessionState = "working" | "blocked" | "idle" | "unknown";

export const PROMPT_KINDS = ["question", "permission", "plan"] as const;
export type PromptKind = (typeof PROMPT_KINDS)[number];

export interface DialogQuestion {
  prompt: string;
  /** With none, it is answered in text. */
  choices: { label: string; description?: string }[];
  multi?: boolean;
}

/** One of a host's own dialogs. All its text is shown as it is, also a plan's Markdown. */
export interface Dialog {
  kind: PromptKind;
  /** One line that says what a permission or a plan asks, such as "Run this command?". */
  title?: string;
  /** The whole command, edit or plan. */
  detail?: string;
  /**
   * What else the person has to know before they allow it, a sentence or a field each: reasons, warnings, the folder and any
   * widening of rights. They are drawn apart from `detail`, so that no command can imitate or bury one.
   */
  notes?: string[];
  /** Only of the kind `question`. */
  questions?: DialogQuestion[];
  /** Why it can only be answered in the terminal, as a sentence. */
  onlyShown?: string;
}

/** How a report names a dialog. The server fetches the rest once, by the id. */
export interface OpenDialog extends Pick<Dialog, "kind" | "onlyShown"> {
  /** It is random, so that an answer fits this one opening of the dialog and no other. */
  id: string;
  at: string;
  began: number;
}

export interface SessionReport {
  session: string;
  host: string | null;
  name: string;
  title: string | null;
  root: string;
  worktree: string;
  branch: string | null;
  /** A session with a dialog is blocked, whatever this says. */
  state: Exclude<SessionState, "blocked">;
  since: string;
  /** The same moment by the clock that clock.ts describes. */
  began: number;
  /** The end of the text of its last turn. */
  lastWords: string | null;
  /** When the person last typed into it. */
  typedAt: string | null;
  /** They have typed into it since its state last changed. */
  typedSince: boolean;
  /** A reply can go into its running turn. */
  steers: boolean;
  /** It is in a known tmux pane. */
  hasPane: boolean;
  /** What this version of the host cannot do, a sentence for each. */
  lacks: string[];
  dialogs: OpenDialog[];
}

export interface QuestionAnswer {
  selected: string[];
  typed?: string;
  note?: string;
}

/** One question's answer as a list of strings, which is what the hosts take. */
export function answerStrings({ selected, typed, note }: QuestionAnswer): string[] {
  return [...selected, ...typed ? [typed] : [], ...note ? [`Note: ${note}`] : []];
}

/** For a permission or a plan, or for a question with one entry for each of its questions. */
export type DialogAnswer =
  | { allow: boolean; reason: string }
  | { answers: QuestionAnswer[] };

/** What became of an answer: the host said that it took it, the host did not say, or the dialog had closed. */
export const ANSWER_OUTCOMES = ["taken", "unconfirmed", "gone"] as const;
export type AnswerOutcome = (typeof ANSWER_OUTCOMES)[number];

/** The methods that the server calls on a shim. */
export interface ShimMethods {
  /** Null once it has closed. */
  dialog: [{ id: string }, Dialog | null];
  /** After `expires`, in milliseconds since 1970, the person has been told that it did not arrive. */
  answer: [{ id: string; answer: DialogAnswer; expires: number }, AnswerOutcome | "not_answerable"];
  /** Brings the session's tmux pane to the front. */
  jump: [{ session: string }, void];
}
