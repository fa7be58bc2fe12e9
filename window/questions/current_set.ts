import { openPrompt } from "../sessions/open_prompt.ts";
import { currentReading } from "../thread/open_thread.ts";
import type { QuestionSet } from "./question_set.ts";

export function currentSet(): QuestionSet | null {
  return currentReading() ?? openPrompt.peek();
}
