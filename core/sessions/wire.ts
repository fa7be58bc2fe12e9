/** Live sessions and their prompts, as the routes send them. Fields are only ever added. */
import { onMachine } from "../machines/names.ts";
import { plainLine } from "../prose.ts";
import { oneLine, spelledOut } from "../text.ts";
import type { Far, Question } from "../wire.ts";
import type { PromptKind, SessionState } from "./report.ts";

export interface Prompt {
  id: string;
  kind: PromptKind;
  at: string;
  detail: string;
  /** What else its terminal says, or Allow would do: reasons, warnings, the folder and any widening of rights. */
  notes: string[];
  answerable: boolean;
  /** Why it is not answerable. */
  only_shown: string | null;
  questions: Question[];
}

export interface Session extends Far {
  id: string;
  /** The host's own id for it. */
  session: string;
  host: string | null;
  name: string;
  title: string | null;
  /** It has an id once it has a thread. */
  project: { id: string | null; name: string; root: string };
  worktree: string;
  branch: string | null;
  state: SessionState;
  since: string;
  last_words: string | null;
  /** Its last words end in a question, and the person has not replied, typed there or dismissed it. */
  asks: boolean;
  wakes: boolean;
  /** "Send now" reaches its running turn. */
  steers: boolean;
  has_pane: boolean;
  /** The command that reopens it once it has closed. */
  resume: string | null;
  lacks: string[];
  prompts: Prompt[];
}

/** The name by which the person tells a session from others. */
export function sessionLabel({ name, title }: Pick<Session, "name" | "title">): string {
  return title ? `${name}: ${title}` : name;
}

/** One line for a list. */
export function promptTitle({ kind, questions, detail }: Prompt): string {
  return oneLine(
    `${questions[0]?.prompt} ${kind === "permission" ? spelledOut(detail.slice(0, 200)) : ""}`,
    200,
  );
}

/** The line of its last words that is most likely to hold their point. */
export function lastLine({ last_words }: Session): string {
  return plainLine(last_words?.split("\n").at(-1) ?? "", 200);
}

/** A prompt, or a finished turn that asks, as a row of the list. */
export interface SessionWait {
  /** Names this one wait among those of all machines. */
  key: string;
  section: "stopped" | "waiting";
  session: Session;
  prompt?: Prompt;
  subject: string;
  at: string;
}

/** The longest wait first. */
export function waitsOf(sessions: Session[]): SessionWait[] {
  return sessions.flatMap((session): SessionWait[] =>
    session.asks
      ? [{
        key: `${onMachine(session.machine, session.id)} ${session.since}`,
        section: "waiting",
        session,
        subject: lastLine(session),
        at: session.since,
      }]
      : session.prompts.map((prompt) => ({
        key: onMachine(session.machine, prompt.id),
        section: "stopped",
        session,
        prompt,
        subject: promptTitle(prompt),
        at: prompt.at,
      }))
  ).sort((a, b) => a.at.localeCompare(b.at));
}

/** What the person is told once their answer to a prompt has been handed over. */
export function outcomeText({ name }: Session, confirmed: boolean): string {
  return confirmed
    ? `${name} took your answer.`
    : `Handed to ${name}, which has not confirmed it. Look at its terminal.`;
}

/** The same when no word came back. An answer to a prompt is never repeated by itself. */
export const MAYBE_UNANSWERED =
  "Your answer may not have arrived. If the prompt stays open, answer it again.";
