/** An attached text: a diff, a Markdown document, its changes since a review or its last version, or its lines. */
import { useComputed } from "@preact/signals";
import { Code, GitCompare } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { isMarkdown, pathOf } from "../../../core/attachments.ts";
import { LIMITS } from "../../../core/limits.ts";
import { isReply } from "../../../core/posts.ts";
import { diffIn } from "../../../core/review/content.ts";
import { hasTooManyLines } from "../../../core/review/lines.ts";
import { compared } from "../../../core/review/rounds.ts";
import { isSnapshot } from "../../../core/review/snapshot.ts";
import { Button, Failure } from "../../basics/parts.tsx";
import { contentOf, retryContents } from "../../parts/files/files.ts";
import { StrayComments } from "../../parts/lines/comment_box.tsx";
import { DocumentView, LONGEST_DOCUMENT } from "../../parts/lines/document_view.tsx";
import { RoundSwitch } from "../../parts/lines/round_switch.tsx";
import { TextView } from "../../parts/lines/text_view.tsx";
import { MessageAround } from "../../parts/markdown/markdown.tsx";
import type { Shown } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { currentReading } from "../../state/threads/open_thread.ts";
import { AttachedText } from "./attached_text.ts";
import { DiffView } from "./diff_view.tsx";
import { EarlierCount } from "./earlier_count.tsx";
import { useKeptChoice } from "./kept_place.ts";
import { diffSince, textSince, wholeDiff } from "./reviews_of.ts";
import { BaseChoice, SnapshotNotes } from "./snapshot_bar.tsx";
import { VerdictBar } from "./verdict_bar.tsx";

type Mode = "drawn" | "source" | "changes" | "since";

export interface Props {
  file: Shown;
  text: string;
  editor?: Editor;
}

function Plain(
  { name, tools, children }: { name: string; tools: ComponentChildren; children: ComponentChildren },
): VNode {
  return (
    <>
      <div class="line file-tools">{tools}</div>
      <div class="content windowed" tabIndex={0} role="group" aria-label={name}>{children}</div>
    </>
  );
}

function Changes(
  { attached, earlier, text, tools }: { attached: AttachedText; earlier: Shown; text: string; tools: VNode },
): VNode {
  const { text: before, problem } = contentOf(earlier);
  const review = useMemo(() => {
    if (before === undefined) return null;
    const diff = compared(pathOf(attached.file), pathOf(attached.file), before, text);
    return diff && textSince(attached, text, earlier, diff);
  }, [before]);
  if (review) return <DiffView review={review} comments={attached.editor?.unsent.comments} tools={tools} />;
  return (
    <Plain name={earlier.name} tools={tools}>
      {problem
        ? <Failure text={problem} retry={retryContents} />
        : <p class="count">{review === null ? "Loading…" : "The two versions differ too much to compare."}
        </p>}
    </Plain>
  );
}

function Readable({ text, attached }: { text: string; attached: AttachedText }): VNode {
  const { file, editor, history: { last: { value: history }, failure, refresh }, carried } = attached;
  const { reviewed, since } = history ?? {};
  const comments = useMemo(() => attached.comments(), []);
  const { files, problem } = useMemo(() => diffIn(file, text), []);
  const review = useMemo(() => files && wholeDiff(attached, files), [carried.value.length]);
  const sinceReview = useMemo(
    () =>
      reviewed && since &&
      (files ? diffSince(attached, files, reviewed, since) : textSince(attached, text, reviewed, since[0])),
    [since, carried.value.length],
  );
  const mode = useKeptChoice<Mode>("mode", sinceReview ? "since" : "drawn");
  // The composer leads to a comment, which the source of a diff and the changes of a text may not show.
  const wanted = editor?.unsent.comments.wanted.value;
  useLayoutEffect(() => {
    const isElsewhere = mode.peek() === "since"
      ? !sinceReview?.fileWith(wanted ?? null)
      : review || (mode.peek() === "changes" && wanted !== editor?.unsent.comments.writingAt.peek());
    if (wanted && isElsewhere) mode.value = "drawn";
  }, [wanted]);

  const path = pathOf(file);
  const earlier = review || history?.earlier?.id === reviewed?.id ? null : history?.earlier;
  const isDocument = isMarkdown(file) && text.length <= LONGEST_DOCUMENT;
  const toggle = (to: Mode) => () => mode.value = mode.value === to ? "drawn" : to;
  const tools = (
    <>
      {earlier && (
        <Button
          look="quiet"
          icon={GitCompare}
          label="Changes since the last version"
          pressed={mode.value === "changes"}
          run={toggle("changes")}
        />
      )}
      {(review || isDocument) && (
        <Button
          look="quiet"
          icon={Code}
          label="Source"
          pressed={mode.value === "source"}
          run={toggle("source")}
        />
      )}
    </>
  );
  function view(): VNode {
    if (mode.value === "since" && sinceReview) {
      return sinceReview.files.length
        ? <DiffView key={sinceReview} review={sinceReview} comments={editor?.unsent.comments} />
        : <p class="note">Nothing has changed since your review.</p>;
    }
    if (mode.value === "changes" && earlier) {
      return <Changes attached={attached} earlier={earlier} text={text} tools={tools} />;
    }
    if (mode.value === "drawn" && review) {
      return <DiffView key={review} review={review} comments={editor?.unsent.comments} tools={tools} />;
    }
    return (
      <Plain key={mode.value} name={file.name} tools={tools}>
        {mode.value === "drawn" && isDocument
          ? (
            <>
              <StrayComments comments={comments} />
              <DocumentView path={path} text={text} comments={comments} />
            </>
          )
          : <TextView path={path} text={text} comments={review ? undefined : comments} />}
      </Plain>
    );
  }
  const reading = isSnapshot(file) && currentReading();
  const around = useMemo(() => ({ body: "", attachments: attached.message?.attachments ?? [] }), []);
  return (
    <MessageAround.Provider value={around}>
      <div class="line file-tools round-tools">
        {sinceReview && (
          <RoundSwitch
            whole={review ? "All changes" : "Whole file"}
            isSince={mode.value === "since"}
            show={(isSince) => mode.value = isSince ? "since" : "drawn"}
          />
        )}
        {reading && <BaseChoice reading={reading} sha256={file.sha256} />}
        {editor && carried.value.length > 0 && (
          <EarlierCount carried={carried.value} comments={editor.unsent.comments} />
        )}
      </div>
      {reading && <SnapshotNotes reading={reading} sha256={file.sha256} />}
      {problem && <p class="warning">{problem}</p>}
      {failure.value && (
        <Failure text={`Comments that were sent may be missing here. ${failure.value}`} retry={refresh} />
      )}
      {view()}
      {editor && <VerdictBar editor={editor} file={file} />}
    </MessageAround.Provider>
  );
}

function WithHistory({ file, text, editor }: Props): VNode {
  const attached = useMemo(() => new AttachedText(file, editor), []);
  const lastReply = useComputed(() => editor?.thread.value.messages.findLast(isReply)?.message_id).value;
  const { last, failure, refresh } = attached.history;
  useLayoutEffect(() => void refresh(), [lastReply]);
  const waits = attached.mayBeLaterRound && last.value === undefined && !failure.value;
  return waits ? <p class="note">Loading…</p> : <Readable text={text} attached={attached} />;
}

export function TextFile(props: Props): VNode {
  const isTooLong = useMemo(() => hasTooManyLines(props.text), []);
  const lines = LIMITS.lines.toLocaleString("en");
  return isTooLong
    ? <p class="note">This file has over {lines} lines, too many to show. Download it.</p>
    : <WithHistory {...props} />;
}
