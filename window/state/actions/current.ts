/** What is open, whether it is a thread, a prompt or a session. */
import { openPrompt } from "../sessions/open_prompt.ts";
import { openSession } from "../sessions/open_session.ts";
import { currentReading } from "../threads/open_thread.ts";
import { Guard } from "../unsent/guard.ts";
import { QuestionSet } from "../unsent/question_set.ts";

export function currentSet(): QuestionSet | null {
  return currentReading() ?? openPrompt.peek();
}

export function currentGuard(): Guard | undefined {
  return (currentSet() ?? openSession.peek())?.guard;
}
