/**
 * A Send changes two files, the log and the decisions, and a crash must not leave only one of them changed. So the new
 * decisions are first written to `decisions.<reply id>.jsonl`. That file counts from the moment the log has the reply.
 */
import { listDir } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { linesOf } from "./history/log.ts";
import { LOG_FILE } from "./history/project_folder.ts";

const STAGED = /^decisions\.(msg_\w+)\.jsonl$/;

export function stagedPath(dir: string, folder: string, replyId: string): string {
  return pathIn(dir, "projects", folder, `decisions.${replyId}.jsonl`);
}

function isLineOf(id: string, text: string): boolean {
  try {
    return text.includes(id) && JSON.parse(text).id === id;
  } catch {
    // A crash tore the line, so it does not count.
    return false;
  }
}

/** A project has such a file only during a Send, or after a crash in one. */
export function stagedIn(dir: string, folder: string): { path: string; isSent: boolean }[] {
  const ids = listDir(pathIn(dir, "projects", folder)).flatMap(({ name }) => STAGED.exec(name)?.[1] ?? []);
  return ids.map((id) => ({
    path: stagedPath(dir, folder, id),
    isSent: linesOf(pathIn(dir, "projects", folder, LOG_FILE)).some(({ text }) => isLineOf(id, text)),
  }));
}
