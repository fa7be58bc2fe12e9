/** Live sessions and their prompts, as the routes send them. Fields are only ever added. */
import type { Question } from "../wire.ts";
import type { PromptKind, SessionState } from "./report.ts";

export interface Prompt {
  id: string;
  kind: PromptKind;
  at: string;
  detail: string;
  answerable: boolean;
  /** Why it is not answerable. */
  only_shown: string | null;
  questions: Question[];
}

export interface Session {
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
  lacks: string[];
  prompts: Prompt[];
}

/** How many things of these sessions wait on the person. */
export function waitingIn(sessions: Session[]): number {
  return sessions.reduce((sum, { prompts, asks }) => sum + prompts.length + Number(asks), 0);
}

/** The name by which the person tells a session from others. */
export function sessionLabel({ name, title }: Pick<Session, "name" | "title">): string {
  return title ? `${name}: ${title}` : name;
}

export function promptTitle({ questions }: Prompt): string {
  return questions[0]?.prompt ?? "A dialog is open";
}
