/** The person's answer to a prompt. It goes once, on that prompt's own connection, and is never kept for later. */
import { InboxError } from "../../core/errors.ts";
import type { PromptAnswerRequest } from "../../core/requests.ts";
import { dialogAnswerOf, promptOf } from "../../core/sessions/prompt.ts";
import type { Inbox } from "../inbox.ts";

/** A process that reads the answer later than this many milliseconds, since it was paused, drops it. */
const FRESH = 3_000;

function gone(): InboxError {
  return new InboxError("prompt_gone", "That prompt has closed, so your answer was not used.");
}

/** Resolves with whether the host said that it took the answer. */
export async function answerPrompt(
  { live }: Inbox,
  id: string,
  { questions }: PromptAnswerRequest,
): Promise<boolean> {
  const [reporter, report] = live.sessions.flatMap((session) => live.reportsOf(session))
    .find(([, { dialogs }]) => dialogs.some((dialog) => dialog.id === id)) ?? [];
  const dialog = report?.dialogs.find((each) => each.id === id);
  if (!reporter || !dialog) throw gone();
  const refusal = new InboxError(
    "prompt_not_answerable",
    `Answer it in its terminal. ${dialog.onlyShown ?? ""}`.trim(),
  );
  if (dialog.onlyShown) throw refusal;
  const answer = dialogAnswerOf(promptOf(dialog), questions);
  const outcome = await reporter.request("answer", { id, answer, expires: Date.now() + FRESH }).catch(() => {
    throw new InboxError(
      "prompt_gone",
      "The session did not answer, so yours is not confirmed. Look at its terminal.",
    );
  });
  if (outcome === "gone") throw gone();
  if (outcome === "not_answerable") throw refusal;
  return outcome === "taken";
}
