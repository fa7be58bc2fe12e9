/** A host's dialog as a prompt, and the person's answer to it as the host takes it. */
import { toAnswer } from "../answer.ts";
import { invalid } from "../errors.ts";
import { questionFromParts } from "../questions/from_parts.ts";
import type { PromptAnswerRequest } from "../requests.ts";
import { oneLine, spelledOut } from "../text.ts";
import type { Question } from "../wire.ts";
import { ALLOW, DENY } from "./allow.ts";
import type { Dialog, DialogAnswer, DialogQuestion, OpenDialog } from "./report.ts";
import type { Prompt, PromptCard, PromptSummary } from "./wire.ts";

const TITLES = { question: "A dialog is open", permission: "Allow this?", plan: "Go ahead with this plan?" };

function questionOf(id: string, asked: DialogQuestion, i: number): Question {
  const question = questionFromParts(asked);
  return {
    ...question,
    // A dialog can ask the same twice.
    key: `${question.key}-${i + 1}`,
    position: i + 1,
    message_id: id,
    state: "open",
    answer: null,
    revision: 0,
    sent_revision: null,
  };
}

export function cardOf(id: string, dialog: Dialog): PromptCard {
  const { kind, title, detail = "", notes = [], otherAllows = [], questions } = dialog;
  const choices = kind === "question" ? [] : [{ label: ALLOW }, { label: DENY }, ...otherAllows];
  const asked = kind === "question" && questions?.length
    ? questions
    : [{ prompt: title || TITLES[kind], choices }];
  return { detail, notes, questions: asked.map((question, i) => questionOf(id, question, i)) };
}

/** What a permission is for. A diff cannot be read on one line, so its files stand for it. */
function objectOf(detail: string): string {
  const headers = /^(---|Index:) /.test(detail) ? [...detail.matchAll(/^--- (.+)\n\+\+\+ \1$/gm)] : [];
  return headers.map(([, path]) => path).join(", ") || detail;
}

export function promptSummary(
  { onlyShown, ...dialog }: OpenDialog,
  { questions, detail }: PromptCard,
): PromptSummary {
  const object = dialog.kind === "permission" ? spelledOut(objectOf(detail).slice(0, 200)) : "";
  const title = oneLine(`${questions[0]?.prompt} ${object}`, 200);
  return { ...dialog, title, answerable: !onlyShown, only_shown: onlyShown ?? null };
}

/** A dialog closes with its answer, so that has to settle every question. */
export function dialogAnswerOf(
  { kind, questions }: Prompt,
  given: PromptAnswerRequest["questions"],
): DialogAnswer {
  if (given.length !== questions.length) {
    throw invalid("questions", "Give one answer for each question of the prompt.");
  }
  const answers = questions.map((question) => {
    const at = given.findIndex(({ key }) => key === question.key);
    if (at < 0) throw invalid("questions", `Question ${question.position} has no answer.`);
    const field = `questions.${at}.answer`;
    const { selected, other, text, note } = toAnswer(question, given[at]!.answer, field);
    const typed = other ?? text;
    if (kind !== "question" && !selected.length) throw invalid(field, `Choose ${ALLOW} or ${DENY}.`);
    if (!selected.length && !typed) {
      throw invalid(field, "A prompt cannot be skipped. Choose, or write an answer.");
    }
    return { selected, typed, note };
  });
  if (kind === "question") return { answers };
  const [chosen] = answers[0]!.selected;
  const allow = chosen !== DENY;
  // No host passes on words with an Allow, and a condition that is dropped would change what was meant.
  if (allow && answers[0]?.note) {
    throw invalid("questions.0.answer.note", `A note goes only with ${DENY}, as its reason.`);
  }
  const otherAllow = allow && chosen !== ALLOW ? chosen : undefined;
  return { allow, reason: answers[0]?.note?.trim() ?? "", otherAllow };
}
