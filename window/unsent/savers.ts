/** How picks and drafts are saved. */
import { isBlank } from "../../core/answer.ts";
import { hasCode } from "../../core/errors.ts";
import type { AnswerInput } from "../../core/requests.ts";
import type { Draft, Question } from "../../core/wire.ts";
import { post } from "../connection/api.ts";
import type { Saved, Saver } from "./field.ts";
import type { Shown } from "../files/files.ts";

export interface DraftValue {
  text: string;
  attachments: Shown[];
}

export const EMPTY_DRAFT: DraftValue = { text: "", attachments: [] };

export function questionId({ message_id, key }: Question): string {
  return `${message_id}/${key}`;
}

export function savedPick(
  { answer, revision }: Pick<Question, "revision"> & { answer: AnswerInput | null },
): Saved<AnswerInput> {
  return { value: answer ?? {}, revision };
}

export function savedDraft({ revision, ...value }: Draft): Saved<DraftValue> {
  return { value, revision };
}

function comparable(
  { selected = [], other = "", text = "", note = "", skipped = false }: AnswerInput,
): string {
  return JSON.stringify([selected.toSorted(), other, text, note, skipped]);
}

export function pickSaver(question: Question): Saver<AnswerInput> {
  return {
    id: `pick:${questionId(question)}`,
    same: (a, b) => comparable(a) === comparable(b),
    async save({ value, revision }) {
      try {
        const questions = [{ key: question.key, revision, answer: isBlank(value) ? null : value }];
        await post(`messages/${question.message_id}/picks`, { questions });
        return null;
      } catch (error) {
        if (!hasCode(error, "question_revision_conflict")) throw error;
        const { current_answer, current_revision } = error.details;
        return savedPick({
          answer: current_answer as AnswerInput | null,
          revision: Number(current_revision),
        });
      }
    },
  };
}

function hashes({ attachments }: DraftValue): string[] {
  return attachments.map(({ sha256 }) => sha256);
}

export function draftSaver(threadId: string): Saver<DraftValue> {
  return {
    id: `draft:${threadId}`,
    same: (a, b) => a.text === b.text && `${hashes(a)}` === `${hashes(b)}`,
    async save({ value, revision }) {
      try {
        await post(`threads/${threadId}/draft`, { ...value, revision });
        return null;
      } catch (error) {
        if (!hasCode(error, "draft_revision_conflict")) throw error;
        return savedDraft(error.details.current_draft as Draft);
      }
    },
  };
}
