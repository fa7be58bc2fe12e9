/** How picks and drafts are saved. */
import { isBlank } from "../../../core/answer.ts";
import { rememberedText } from "../../../core/decisions.ts";
import { hasCode } from "../../../core/errors.ts";
import type { AnswerInput, Comment, WrittenFor } from "../../../core/requests.ts";
import { placeKey } from "../../../core/review/comments.ts";
import { isEmptyDraft } from "../../../core/states.ts";
import type { Draft, Question } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";
import { refreshList } from "../lists/list.ts";
import type { Shown } from "../place/viewed.ts";
import { commentsKey } from "./comments.ts";
import type { Saved, Saver } from "./field.ts";

export interface DraftValue {
  text: string;
  attachments: Shown[];
  comments?: Comment[];
  written_for?: WrittenFor;
}

const saving = new Set<Promise<unknown>>();
/** The threads and seqs of the lines that this tab's saves wrote, until their events come. */
const ownSeqs = new Set<string>();

/** Whether this tab wrote the line, and so need not read it. Its event can come before the save's answer does. */
export async function isOwnSave(
  { thread_id, seq }: { thread_id: string | null; seq: number },
): Promise<boolean> {
  await Promise.allSettled(saving);
  return ownSeqs.delete(`${thread_id} ${seq}`);
}

/** A row only says whether there is a draft or a pick, so most saves leave the list as it is. */
async function save(
  threadId: string,
  writing: Promise<{ cursor: number }>,
  changesRow: boolean,
): Promise<null> {
  const request = writing.then(({ cursor }) => ownSeqs.add(`${threadId} ${cursor}`));
  saving.add(request);
  await request.finally(() => saving.delete(request));
  if (changesRow) void refreshList();
  return null;
}

export function questionId({ message_id, key }: Question): string {
  return `${message_id}/${key}`;
}

/** A skipped pick keeps what was chosen before, for when the skip is taken back. This is the pick without that. */
export function inEffect(pick: AnswerInput): AnswerInput {
  return pick.skipped ? { skipped: true, note: pick.note } : pick;
}

export function savedPick({ answer, revision }: Pick<Question, "answer" | "revision">): Saved<AnswerInput> {
  const { selected, other, text, note, skipped, remember, replaces }: AnswerInput = answer ?? {};
  return { value: { selected, other, text, note, skipped, remember, replaces }, revision };
}

/** Equal for two answers that the server would store alike. */
export function answerKey(answer: AnswerInput): string {
  const { selected = [], other, text, note, skipped = false, replaces = "" } = answer;
  return JSON.stringify([
    selected.toSorted(),
    skipped,
    rememberedText({ prompt: "" }, answer) !== null && replaces,
    [other, text, note].map((typed) => typed?.trim() && typed || ""),
  ]);
}

export function pickSaver(threadId: string, question: Question): Saver<AnswerInput> {
  return {
    threadId,
    name: questionId(question),
    same: (a, b) => answerKey(inEffect(a)) === answerKey(inEffect(b)),
    holdsMore: (value) => answerKey(value) !== answerKey(inEffect(value)),
    async save(value, { value: before, revision }) {
      try {
        const questions = [{ key: question.key, revision, answer: isBlank(value) ? null : inEffect(value) }];
        const writing = call("POST /messages/:id/picks", {
          id: question.message_id,
          within: threadId,
          body: { questions },
        });
        return await save(threadId, writing, isBlank(value) !== isBlank(before));
      } catch (error) {
        if (!hasCode(error, "question_revision_conflict")) throw error;
        const { current_answer, current_revision } = error.details;
        return savedPick({
          answer: current_answer as Question["answer"],
          revision: Number(current_revision),
        });
      }
    },
  };
}

export function savedDraft({ revision, ...value }: Draft): Saved<DraftValue> {
  return { value, revision };
}

export function filesKey(files: Shown[]): string {
  return JSON.stringify(files.map(({ sha256, name }) => [sha256, name]));
}

/** Equal for two drafts that have the same words and files for the same agents. */
function wordsKey({ text, attachments, written_for }: DraftValue): string {
  const to = text || attachments.length ? [written_for?.post, written_for?.also ?? []] : [];
  return JSON.stringify([text, filesKey(attachments), to]);
}

/** Two tabs can comment on different lines, while one of them at most changes the words and the files. */
function mergeDrafts(base: DraftValue, mine: DraftValue, theirs: DraftValue): DraftValue | undefined {
  /** The version that was changed, or null if both were, and not alike. */
  function changed<T>(valueOf: (draft: DraftValue) => T): DraftValue | null {
    const [before, own, other] = [base, mine, theirs].map(valueOf);
    return own === before || own === other ? theirs : other === before ? mine : null;
  }
  const commentAt = (key: string, { comments }: DraftValue): Comment | undefined =>
    comments?.find((each) => placeKey(each) === key);
  const keys = [...new Set([...theirs.comments ?? [], ...mine.comments ?? []].map(placeKey))];
  const sources = keys.map((key) => changed((draft) => commentAt(key, draft)?.text));
  const words = changed(wordsKey);
  if (!words || sources.includes(null)) return undefined;
  const comments = keys.flatMap((key, i) => commentAt(key, sources[i]!) ?? []);
  return { ...words, comments, written_for: words.written_for ?? mine.written_for };
}

export function draftSaver(threadId: string): Saver<DraftValue> {
  return {
    threadId,
    name: "draft",
    merge: mergeDrafts,
    same: (a, b) => wordsKey(a) === wordsKey(b) && commentsKey(a.comments) === commentsKey(b.comments),
    async save(value, { value: before, revision }) {
      try {
        const changesRow = isEmptyDraft(value) !== isEmptyDraft(before);
        const writing = call("POST /threads/:id/draft", { id: threadId, body: { ...value, revision } });
        return await save(threadId, writing, changesRow);
      } catch (error) {
        if (!hasCode(error, "draft_revision_conflict")) throw error;
        return savedDraft(error.details.current_draft as Draft);
      }
    },
  };
}
