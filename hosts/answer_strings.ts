import type { QuestionAnswer } from "../core/sessions/report.ts";

/** One question's answer as a list of strings, which is what the hosts take. */
export function answerStrings({ selected, typed, note }: QuestionAnswer): string[] {
  return [...selected, ...typed ? [typed] : [], ...note ? [`Note: ${note}`] : []];
}
