import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { linesOfText } from "../../../core/review/lines.ts";
import type { FileComments } from "./file_comments.ts";
import { FileLines } from "./file_lines.ts";
import { LinesView } from "./lines_view.tsx";
import { takeKeys } from "./review_keys.ts";

export interface Props {
  path: string;
  text: string;
  comments?: FileComments;
}

/** A text as it was written, line by line. */
export function TextView({ path, text, comments }: Props): VNode {
  const file = useMemo(() => new FileLines({ path, hunks: [linesOfText(text)], kind: "text", comments }), [
    text,
    comments,
  ]);
  useLayoutEffect(() =>
    takeKeys({
      stepHunk: () => file.goTo(file.marked.peek()?.head ?? file.options.hunks[0]![0]!),
      comment: () => file.commentOnMarked(),
    }), [file]);
  return <LinesView file={file} />;
}
