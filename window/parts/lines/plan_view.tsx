import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Comments } from "../../state/unsent/comments.ts";
import { FileComments } from "./file_comments.ts";
import { TextView } from "./text_view.tsx";

/** The plan of a prompt, as its source: drawn as Markdown, it would lose its HTML comments, its surplus table cells and more. */
export function PlanView({ text, comments }: { text: string; comments?: Comments }): VNode {
  const onPlan = useMemo(() => comments && new FileComments(comments, signal([]), { new: { sha256: "" } }), [
    comments,
  ]);
  return (
    <div class="detail plan">
      <TextView path="plan.md" text={text} kind="plan" comments={onPlan} />
    </div>
  );
}
