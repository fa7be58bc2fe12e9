/** The person's answer to a prompt. It goes once, on that prompt's own connection, and is never kept for later. */
import { InboxError } from "../../core/errors.ts";
import { ANSWER_LIFETIME, type Deadline, sleepUntil } from "../../core/machines/answer_in_time.ts";
import type { PromptAnswerRequest } from "../../core/requests.ts";
import { dialogAnswerOf } from "../../core/sessions/prompt.ts";
import type { Inbox } from "../inbox.ts";
import { FRESH } from "./find_session.ts";
import type { OpenPrompt } from "./reported_sessions.ts";

function gone(): InboxError {
  return new InboxError("prompt_gone", "That prompt has closed, so your answer was not used.");
}

function tooLate(): InboxError {
  return new InboxError(
    "prompt_gone",
    "Your answer took too long to arrive, so it was not used. If the prompt is still open, answer it again.",
  );
}

export function findPrompt({ live }: Inbox, id: string): OpenPrompt {
  const prompt = live.prompt(id);
  if (prompt) return prompt;
  throw gone();
}

/** The deadline for an answer that is about to be sent. */
export function promptDeadline(inbox: Inbox, id: string): Deadline {
  findPrompt(inbox, id);
  return { expires: Date.now() + ANSWER_LIFETIME };
}

/** Resolves with whether the host said that it took the answer. */
export async function answerPrompt(inbox: Inbox, id: string, request: PromptAnswerRequest): Promise<boolean> {
  const { reporter, summary, card } = findPrompt(inbox, id);
  const refusal = new InboxError(
    "prompt_not_answerable",
    `Answer it in its terminal. ${summary.only_shown ?? ""}`.trim(),
  );
  if (!summary.answerable) throw refusal;
  const answer = dialogAnswerOf({ ...summary, ...card }, request.questions);
  const expires = Math.min(Date.now() + FRESH, request.expires ?? Infinity);
  const staleAt = performance.now() + FRESH;
  const outcome = await reporter.request("answer", { id, answer, expires }).catch(async () => {
    // A shim that has died may have passed the answer on to its host first.
    await sleepUntil(staleAt);
    throw new InboxError(
      "prompt_gone",
      "The session did not answer, so yours is not confirmed. Look at its terminal.",
    );
  });
  if (outcome === "gone") throw Date.now() > expires ? tooLate() : gone();
  if (outcome === "not_answerable") throw refusal;
  return outcome === "taken";
}
