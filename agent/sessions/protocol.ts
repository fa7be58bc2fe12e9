/** What a host's side tells its shim of a session, and what the shim asks back. */
import type { AnswerOutcome, Dialog, DialogAnswer } from "../../core/sessions/report.ts";

/** The notification `session/about`. What is left out stays as it was. */
export interface About {
  /** The folder that it works in. A new one moves the session to that folder's project, worktree and branch. */
  cwd?: string;
  title?: string;
  /** The text of the turn that is about to go idle. */
  lastWords?: string;
  /** A put with `now` goes into its running turn. */
  steers?: boolean;
  /** The values of TMUX and TMUX_PANE in its terminal. */
  tmux?: { server: string; pane: string };
  /** A sentence on an ability that this version of the host lacks. Each adds to those before. */
  lacks?: string;
}

/** The notification `dialog/open`. `dialog/close` has only the key. */
export interface DialogOpened extends Dialog {
  session: string;
  /** Names this one opening of the dialog, and is never used again. */
  key: string;
}

export interface DialogHost {
  /** The request `dialog/answer`. After `expires`, in milliseconds since 1970, the host must not take the answer. */
  answer(key: string, answer: DialogAnswer, expires: number): Promise<AnswerOutcome>;
}

/** `inbox connect` sets this variable for a host's shim. With any other value than "answer", prompts are only shown. */
export const PROMPTS_VARIABLE = "INBOX_PROMPTS";
export type PromptsMode = "answer" | "watch";
