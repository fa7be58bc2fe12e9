/** A diff: the list of its files, and each file's changes under its chapter. */
import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronRight, Columns2, ListTree, UnfoldVertical } from "lucide-preact";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pathText } from "../../../core/review/comments.ts";
import { factsOf, isLockFile } from "../../../core/review/diff.ts";
import { count } from "../../../core/text.ts";
import { attempt } from "../../basics/overlays.ts";
import { Button, Toggle } from "../../basics/parts.tsx";
import { scrollTo, Windowed } from "../../basics/windowed.tsx";
import { LINE_HEIGHT, LinesView } from "../../parts/lines/lines_view.tsx";
import { takeKeys } from "../../parts/lines/review_keys.ts";
import { passagesIn } from "../../parts/lines/selected_lines.ts";
import { Markdown } from "../../parts/markdown/markdown.tsx";
import { passageReaders } from "../../parts/quoting/passages.ts";
import type { Comments } from "../../state/unsent/comments.ts";
import { Counts, FileList } from "./file_list.tsx";
import {
  type Chapter,
  type Entry,
  isFile,
  isSplit,
  type Review,
  type ReviewedFile,
  toggleSplit,
} from "./review.ts";

/** In pixels, as the style sheet has it. */
const HEADING_HEIGHT = 48;
const ROOMY = "(width >= 1080px)";

/** Brings an entry to the top when the person goes to it. */
function useArrival(review: Review, entry: Entry): RefObject<HTMLElement | null> {
  const section = useRef<HTMLElement>(null);
  const isWanted = review.wanted.value === entry;
  useLayoutEffect(() => {
    if (!isWanted) return;
    scrollTo(section.current!, "start");
    section.current?.querySelector<HTMLElement>("button, [tabindex]")?.focus({ preventScroll: true });
    review.wanted.value = null;
  }, [isWanted]);
  return section;
}

function ChapterView({ review, chapter }: { review: Review; chapter: Chapter }): VNode {
  return (
    <section class="chapter" ref={useArrival(review, chapter)}>
      <h3 tabIndex={-1}>
        <Markdown inline text={chapter.title} />
      </h3>
      <Markdown text={chapter.text} />
    </section>
  );
}

function FileView({ review, file }: { review: Review; file: ReviewedFile }): VNode {
  const { diff, lines, note } = file;
  const isFolded = review.isFolded(file);
  const comments = file.comments?.listed.value.length ?? 0;
  const facts = [
    ...factsOf(diff),
    note ?? [],
    isLockFile(diff) ? "lock file" : [],
    comments ? count(comments, "comment") : [],
  ].flat();
  const Chevron = isFolded ? ChevronRight : ChevronDown;
  return (
    <section
      class={`file-diff ${review.current.value === file ? "current" : ""}`}
      ref={useArrival(review, file)}
      data-index={review.files.indexOf(file)}
      onFocusIn={() => review.current.value = file}
    >
      <header>
        <button
          type="button"
          class="line path"
          aria-expanded={!isFolded}
          onClick={() => review.fold(file, !isFolded)}
        >
          <Chevron />
          <span>{pathText(diff.path)}</span>
        </button>
        <span class="count facts">{pathText(facts.join(" · "))}</span>
        <Counts of={diff} />
        {lines.unfolding.hasMore && (
          <Button
            look="icon"
            icon={UnfoldVertical}
            label="Show the whole file"
            run={() => review.showWholeFile(file)}
          />
        )}
        {review.ticks && (
          <label class="tick">
            <input
              type="checkbox"
              checked={review.viewed.value.has(file)}
              onChange={() => attempt(() => review.toggleViewed(file))}
            />
            Viewed
          </label>
        )}
      </header>
      {!isFolded && <LinesView file={lines} isOneOfMany />}
    </section>
  );
}

function heightOf(review: Review, entry: Entry): number {
  if (!isFile(entry)) return HEADING_HEIGHT * 2;
  const rows = review.isFolded(entry) ? 0 : entry.diff.hunks.reduce((sum, { length }) => sum + length + 1, 0);
  return HEADING_HEIGHT + rows * LINE_HEIGHT;
}

/** Once the current file has been scrolled away, the first that shows is the current one. */
function followScroll(review: Review, scroller: HTMLElement): void {
  const frame = scroller.getBoundingClientRect();
  const shown = [...scroller.querySelectorAll<HTMLElement>(".file-diff")].filter((section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return bottom > frame.top + HEADING_HEIGHT / 2 && top < frame.bottom;
  }).map(({ dataset }) => review.files[Number(dataset.index)]);
  if (shown[0] && !shown.includes(review.current.peek())) review.current.value = shown[0];
}

export function DiffView(
  { review, comments, tools }: { review: Review; comments?: Comments; tools?: ComponentChildren },
): VNode {
  const { entries, files, ticks } = review;
  const showsList = useSignal(files.length > 1 && matchMedia(ROOMY).matches);
  useLayoutEffect(() => takeKeys(review), [review]);
  const wanted = comments?.wanted.value ?? null;
  useLayoutEffect(() => {
    const file = wanted && review.fileWith(wanted);
    if (file) review.reveal(file);
  }, [wanted]);
  const content = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = content.current!;
    passageReaders.set(root, (selected) => {
      // A selection that has words of a chapter at its start is quoted as it reads.
      if (selected.startContainer.parentElement?.closest(".chapter")) return [];
      return passagesIn(
        root,
        files.filter((each) => !review.isFolded(each)).map(({ lines }) => lines),
        selected,
      );
    });
  }, [review]);
  function goTo(entry: Entry): void {
    showsList.value = matchMedia(ROOMY).matches;
    review.goTo(entry);
  }
  const sum = (of: "added" | "removed"): number => files.reduce((sum, { diff }) => sum + diff[of], 0);
  return (
    <>
      <div class="line file-tools">
        <Toggle icon={ListTree} label={count(files.length, "file")} isOn={showsList} />
        <Counts of={{ added: sum("added"), removed: sum("removed") }} />
        <span class="count progress">{ticks && `${review.viewed.value.size} viewed`}</span>
        <Button look="icon" icon={Columns2} label="Side by side" pressed={isSplit.value} run={toggleSplit} />
        {tools}
      </div>
      <div class="diff-columns">
        {showsList.value && <FileList review={review} goTo={goTo} />}
        <div
          ref={content}
          class="content windowed"
          data-file
          tabIndex={0}
          role="group"
          aria-label="Changes"
          onScroll={({ currentTarget }) => followScroll(review, currentTarget)}
        >
          <Windowed
            items={entries}
            size={Math.ceil(entries.length / 100)}
            heightOf={(entry) => heightOf(review, entry)}
            pinned={entries.indexOf(review.pinned.value!)}
            draw={(entry, i) =>
              isFile(entry)
                ? <FileView key={i} review={review} file={entry} />
                : <ChapterView key={i} review={review} chapter={entry} />}
          />
        </div>
      </div>
    </>
  );
}
