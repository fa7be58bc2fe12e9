/** An attached text: a diff, a Markdown document, its changes since its last version, or its lines. */
import { useComputed } from "@preact/signals";
import { Code, GitCompare } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { isMarkdown, pathOf } from "../../../core/attachments.ts";
import { LIMITS } from "../../../core/limits.ts";
import { isReply } from "../../../core/posts.ts";
import { diffIn } from "../../../core/review/content.ts";
import { hasTooManyLines } from "../../../core/review/lines.ts";
import { Button, Failure } from "../../basics/parts.tsx";
import { contentOf, retryContents } from "../../parts/files/files.ts";
import { DocumentView, LONGEST_DOCUMENT } from "../../parts/lines/document_view.tsx";
import { TextView } from "../../parts/lines/text_view.tsx";
import { MessageAround } from "../../parts/markdown/markdown.tsx";
import type { Shown } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { AttachedText } from "./attached_text.ts";
import { DiffView } from "./diff_view.tsx";
import { useKeptChoice } from "./kept_place.ts";

type Mode = "drawn" | "source" | "changes";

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
  const review = useMemo(() => before === undefined ? null : attached.changesSince(earlier, before, text), [
    before,
  ]);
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

function Readable({ file, text, editor }: Props): VNode {
  const attached = useMemo(() => new AttachedText(file, editor), []);
  const comments = useMemo(() => attached.comments(), []);
  const { files, problem } = useMemo(() => diffIn(file, text), []);
  const review = useMemo(() => files && attached.review(files), []);
  const lastReply = useComputed(() => editor?.thread.value.messages.findLast(isReply)?.message_id).value;
  const { last: history, failure, refresh } = attached.history;
  useEffect(() => void refresh(), [lastReply]);
  const mode = useKeptChoice<Mode>("mode", "drawn");
  // The composer leads to a comment, which the source of a diff and the changes of a text may not show.
  const wanted = editor?.unsent.comments.wanted.value;
  useLayoutEffect(() => {
    const isElsewhere = review ||
      (mode.peek() === "changes" && wanted !== editor?.unsent.comments.writingAt.peek());
    if (wanted && isElsewhere) mode.value = "drawn";
  }, [wanted]);

  const path = pathOf(file);
  const earlier = review ? null : history.value?.earlier;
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
    if (mode.value === "changes" && earlier) {
      return <Changes attached={attached} earlier={earlier} text={text} tools={tools} />;
    }
    if (mode.value === "drawn" && review) {
      return <DiffView review={review} comments={editor?.unsent.comments} tools={tools} />;
    }
    return (
      <Plain key={mode.value} name={file.name} tools={tools}>
        {mode.value === "drawn" && isDocument
          ? <DocumentView path={path} text={text} comments={comments} />
          : <TextView path={path} text={text} comments={review ? undefined : comments} />}
      </Plain>
    );
  }
  const around = useMemo(() => ({ body: "", attachments: attached.message?.attachments ?? [] }), []);
  return (
    <MessageAround.Provider value={around}>
      {problem && <p class="warning">{problem}</p>}
      {failure.value && (
        <Failure text={`Comments that were sent may be missing here. ${failure.value}`} retry={refresh} />
      )}
      {view()}
    </MessageAround.Provider>
  );
}

export function TextFile(props: Props): VNode {
  const isTooLong = useMemo(() => hasTooManyLines(props.text), []);
  const lines = LIMITS.lines.toLocaleString("en");
  return isTooLong
    ? <p class="note">This file has over {lines} lines, too many to show. Download it.</p>
    : <Readable {...props} />;
}
