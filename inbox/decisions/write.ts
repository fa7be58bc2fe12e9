/** Writes decisions. Only the person's routes call these functions, so no agent can change a decision. */
import { keptText, rememberedText, sameQuestionKey } from "../../core/decisions.ts";
import { invalid } from "../../core/errors.ts";
import { LIMITS, tooLarge } from "../../core/limits.ts";
import type { Answer, Decision, Project } from "../../core/wire.ts";
import type { StoredDecision } from "../../store/decisions_file.ts";
import { newId } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";
import { findProject } from "../projects.ts";
import { projectOf } from "../threads/find.ts";
import { decisionView, findDecision } from "./find.ts";

function stored(project: Project, given: string, more: Partial<StoredDecision> = {}): StoredDecision {
  const text = keptText(given);
  if (!text) throw invalid("text", "The decision is empty.");
  if (text.length > LIMITS.decision) {
    throw tooLarge("The decision", `${LIMITS.decision} characters`, "Shorten it.");
  }
  return { v: 1, id: newId("dec"), project, ...more, text, at: new Date().toISOString() };
}

/** Puts the added decisions at the top, and drops each older one for which `isReplaced` is true. */
function put(
  inbox: Inbox,
  folder: string,
  added: StoredDecision[],
  isReplaced: (each: StoredDecision) => boolean,
): void {
  inbox.decisions.replace(folder, [
    ...added,
    ...inbox.decisions.in(folder).decisions.filter((each) => !isReplaced(each)),
  ]);
}

/** The same text twice is one decision, so a repeated request adds nothing. */
export function addDecision(inbox: Inbox, projectId: string, text: string): Decision {
  const { folder, project } = findProject(inbox, projectId);
  const decision = stored(project, text);
  const same = inbox.decisions.in(folder).decisions.find((each) => each.text === decision.text);
  if (!same) put(inbox, folder, [decision], () => false);
  return decisionView(inbox, same ?? decision);
}

export function rewordDecision(inbox: Inbox, id: string, text: string): Decision {
  const { folder, decision } = findDecision(inbox, id);
  const reworded = stored(decision.project, text, decision);
  put(inbox, folder, [reworded], (each) => each.id === id);
  return decisionView(inbox, reworded);
}

export function deleteDecision(inbox: Inbox, id: string): void {
  put(inbox, findDecision(inbox, id).folder, [], (each) => each.id === id);
}

/**
 * Writes a reply, keeps those of its answers that are to be remembered, and deletes the decisions that it `forgets`. All of
 * that happens or none, also after a crash.
 */
export function keepingAnswers(
  inbox: Inbox,
  { id, threadId, forgets }: { id: string; threadId: string; forgets: Set<string> },
  answers: Answer[],
  writeReply: () => void,
): void {
  const kept = answers.flatMap((answer) => {
    const text = rememberedText(answer, answer);
    const origin = { thread_id: threadId, question_key: sameQuestionKey(answer) };
    return text
      ? { decision: stored(projectOf(inbox, threadId), text, origin), replaces: answer.replaces }
      : [];
  });
  if (!kept.length && !forgets.size) return writeReply();
  const folder = inbox.history.currentFolder(threadId).name;
  const added = [...new Map(kept.map(({ decision }) => [decision.text, decision])).values()];
  const others = inbox.decisions.in(folder).decisions.filter((old) =>
    !forgets.has(old.id) &&
    !kept.some(({ decision, replaces }) =>
      old.text === decision.text || (old.id === replaces && old.question_key === decision.question_key)
    )
  );
  inbox.decisions.replaceWithReply(folder, [...added, ...others], id, writeReply);
}
