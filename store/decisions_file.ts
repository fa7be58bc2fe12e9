/**
 * The file of a project's decisions. The newest comes first, so that a session's start reads only the top. Each change
 * replaces the file, so a text that is deleted or reworded is gone from the disk.
 */
import { fieldsOf } from "../core/input.ts";
import { stampOf } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { linesOf } from "./history/log.ts";
import { stagedIn } from "./staged_decisions.ts";

/** As it lies on disk. Every session's start reads these, so they are checked without a schema library. */
export interface StoredDecision {
  v: 1;
  id: string;
  project: { id: string; name: string; root: string };
  text: string;
  at: string;
  /** These two are set when the decision came from an answer to a question. */
  thread_id?: string;
  question_key?: string;
}

export function decisionsPath(dir: string, folder: string): string {
  return pathIn(dir, "projects", folder, "decisions.jsonl");
}

function decode(text: string): StoredDecision | string {
  try {
    const line = JSON.parse(text);
    const { id, name, root } = fieldsOf(line.project);
    const texts = [
      line.id,
      line.text,
      line.at,
      line.thread_id ?? "",
      line.question_key ?? "",
      id,
      name,
      root,
    ];
    return line.v === 1 && texts.every((each) => typeof each === "string") && Date.parse(line.at)
      ? line
      : text;
  } catch {
    return text;
  }
}

function linesIn(path: string): IteratorObject<StoredDecision | string> {
  return linesOf(path).map(({ text }) => text.trim()).filter(Boolean).map(decode);
}

/** A project's decisions, with a line's text where it cannot be read as one. */
export function decisionLines(dir: string, folder: string): IteratorObject<StoredDecision | string> {
  const sent = stagedIn(dir, folder).find(({ isSent }) => isSent);
  const staged = sent ? linesIn(sent.path).toArray() : [];
  // A read is also empty when the server has just moved the file into place, so look whether it is still there.
  return sent && (staged.length || stampOf(sent.path))
    ? staged.values()
    : linesIn(decisionsPath(dir, folder));
}

export function isDecision(line: StoredDecision | string): line is StoredDecision {
  return typeof line === "object";
}
