import { signal, useSignal } from "@preact/signals";
import { Code } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Toggle } from "../../basics/parts.tsx";
import { Comments } from "../../state/unsent/comments.ts";
import { DocumentView, LONGEST_DOCUMENT } from "./document_view.tsx";
import { FileComments } from "./file_comments.ts";
import { TextView } from "./text_view.tsx";

/** The plan of a prompt, with the same care as an attached file: it names the lines that drawing leaves out, and shows its source. */
export function PlanView(
  { text, comments, onDrawn }: { text: string; comments?: Comments; onDrawn(): void },
): VNode {
  const onPlan = useMemo(() => comments && new FileComments(comments, signal([]), { new: {} }), [comments]);
  const showsSource = useSignal(text.length > LONGEST_DOCUMENT);
  useLayoutEffect(onDrawn, []);
  const View = showsSource.value ? TextView : DocumentView;
  return (
    <div class="plan">
      {text.length <= LONGEST_DOCUMENT && (
        <div class="line file-tools">
          <Toggle icon={Code} label="Source" isOn={showsSource} />
        </div>
      )}
      <View path="plan.md" text={text} comments={onPlan} />
    </div>
  );
}
