/** Live sessions and their prompts, as the routes send them. Fields are only ever added. */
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
