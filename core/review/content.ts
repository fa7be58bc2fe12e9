/** How an attached text is read. The window, the terminal and the server all count its lines by this. */
import { isDiff } from "../attachments.ts";
import { messageOf } from "../errors.ts";
import { type FileDiff, parseDiff } from "./diff.ts";

/** The files of a diff. If the text looks like a diff but cannot be parsed, `problem` says why. */
export function diffIn(file: { name: string }, text: string): { files?: FileDiff[]; problem?: string } {
  if (!isDiff(file) && !/^(?:diff --git|--- .*\r?\n\+\+\+) /.test(text)) return {};
  try {
    return { files: parseDiff(text) };
  } catch (error) {
    return { problem: `This cannot be read as a diff. ${messageOf(error)}` };
  }
}
