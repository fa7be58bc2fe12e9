import { signal, useSignal } from "@preact/signals";
import { Code } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { compared } from "../../../core/review/rounds.ts";
import { Toggle } from "../../basics/parts.tsx";
import type { DeniedPlan } from "../../state/threads/open_prompt.ts";
import { Comments } from "../../state/unsent/comments.ts";
import { StrayComments } from "./comment_box.tsx";
import { DocumentView, LONGEST_DOCUMENT } from "./document_view.tsx";
import { FileComments } from "./file_comments.ts";
import { FileLines } from "./file_lines.ts";
import { LinesView } from "./lines_view.tsx";
import { carriedTo } from "./plan_rounds.ts";
import { RoundSwitch } from "./round_switch.tsx";
import { TextView } from "./text_view.tsx";
import { keptText } from "./unfolding.ts";

const PATH = "plan.md";

interface Props {
  text: string;
  comments?: Comments;
  denied: DeniedPlan[];
  onDrawn(): void;
}

/** The plan of a prompt, with the same care as an attached file: it names the lines that drawing leaves out, and shows its source. */
export function PlanView({ text, comments, denied, onDrawn }: Props): VNode {
  const onPlan = useMemo(
    () => comments && new FileComments(comments, { new: {} }, signal([]), signal(carriedTo(text, denied))),
    [comments],
  );
  const since = useMemo(() => {
    const hunks = compared(PATH, PATH, denied.at(-1)?.text, text)?.hunks;
    return hunks &&
      new FileLines({ path: PATH, hunks, kind: "diff", comments: onPlan, whole: keptText(text) });
  }, [onPlan]);
  const [showsSource, isSince] = [useSignal(text.length > LONGEST_DOCUMENT), useSignal(Boolean(since))];
  useLayoutEffect(onDrawn, []);
  function view(): VNode {
    if (since && isSince.value) {
      return (
        <>
          {!since.options.hunks.length && <p class="note">Nothing has changed since your review.</p>}
          <LinesView file={since} />
        </>
      );
    }
    return showsSource.value ? <TextView path={PATH} text={text} comments={onPlan} /> : (
      <>
        <StrayComments comments={onPlan} />
        <DocumentView path={PATH} text={text} comments={onPlan} />
      </>
    );
  }
  return (
    <div class="plan">
      <div class="line file-tools">
        {since && (
          <RoundSwitch
            whole="Whole plan"
            isSince={isSince.value}
            show={(to) => isSince.value = to}
          />
        )}
        {text.length <= LONGEST_DOCUMENT && !isSince.value && (
          <Toggle icon={Code} label="Source" isOn={showsSource} />
        )}
      </div>
      {view()}
    </div>
  );
}
