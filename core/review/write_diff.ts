/** Writes files as git would, so that `parseDiff` reads the same files again. */
import { formatPatch, type StructuredPatchHunk } from "diff";
import { EXECUTABLE, type FileDiff } from "./diff.ts";
import { leftOutNotice } from "./left_out.ts";
import type { CodeLine } from "./lines.ts";
import { linesOn } from "./whole_file.ts";

const SIGNS = { same: " ", added: "+", removed: "-" };

function hunkOf(lines: CodeLine[]): StructuredPatchHunk {
  const [before, after] = [linesOn("old", lines), linesOn("new", lines)];
  return {
    oldStart: before[0]?.old ?? 1,
    oldLines: before.length,
    newStart: after[0]?.new ?? 1,
    newLines: after.length,
    lines: lines.flatMap(({ change, text, ending }) => [
      `${SIGNS[change]}${text}${ending === "crlf" ? "\r" : ""}`,
      ...ending === "none" ? ["\\ No newline at end of file"] : [],
    ]),
  };
}

function fileText(
  { path, oldPath = path, status, modes, isExecutable, isBinary, leftOut, hunks }: FileDiff,
): string {
  const patch = formatPatch({
    isGit: true,
    oldFileName: status === "added" ? "/dev/null" : `a/${oldPath}`,
    newFileName: status === "deleted" ? "/dev/null" : `b/${path}`,
    oldHeader: undefined,
    newHeader: undefined,
    isCreate: status === "added",
    isDelete: status === "deleted",
    isRename: status === "renamed",
    isCopy: status === "copied",
    isBinary,
    oldMode: modes?.[0],
    newMode: isExecutable ? EXECUTABLE : modes?.[1],
    hunks: hunks.map(hunkOf),
  });
  return leftOut ? `${patch}${leftOutNotice(leftOut)}\n` : patch;
}

export function writeDiff(files: FileDiff[]): string {
  return files.map(fileText).join("");
}
