/** The files of a diff, to go to one. */
import { Check, MessageSquare, MessageSquareWarning } from "lucide-preact";
import type { VNode } from "preact";
import { plainLine } from "../../../core/prose.ts";
import { pathText } from "../../../core/review/comments.ts";
import { factsOf, type FileDiff } from "../../../core/review/diff.ts";
import { Windowed } from "../../basics/windowed.tsx";
import { type Entry, isFile, type Review, type ReviewedFile } from "./review.ts";

/** In pixels, as the style sheet has it. */
const ENTRY_HEIGHT = 44;

export function Counts({ of: { added, removed } }: { of: Pick<FileDiff, "added" | "removed"> }): VNode {
  return (
    <span class="count counts">
      {added > 0 && <span class="added">+{added}</span>}{" "}
      {removed > 0 && <span class="removed">−{removed}</span>}
    </span>
  );
}

function FileEntry({ review, file }: { review: Review; file: ReviewedFile }): VNode {
  const path = pathText(file.diff.path);
  const nameAt = path.lastIndexOf("/") + 1;
  return (
    <>
      <span class="line">
        <span class="clip">{path.slice(nameAt)}</span>
        {file.comments?.unanswered
          ? (
            <MessageSquareWarning
              class="unanswered"
              role="img"
              aria-label="Has a comment on lines that have not changed"
            />
          )
          : Boolean(file.comments?.listed.value.length) && (
            <MessageSquare role="img" aria-label="Has comments" />
          )}
        {review.viewed.value.has(file) && <Check role="img" aria-label="Viewed" />}
        <Counts of={file.diff} />
      </span>
      <span class="count clip">
        {[path.slice(0, nameAt), ...factsOf(file.diff).map(pathText), file.note].filter(Boolean).join(" · ")}
      </span>
    </>
  );
}

export function FileList({ review, goTo }: { review: Review; goTo(entry: Entry): void }): VNode {
  const current = review.current.value;
  return (
    <nav class="file-list windowed" aria-label="Files">
      <Windowed
        items={review.entries}
        size={25}
        heightOf={() => ENTRY_HEIGHT}
        draw={(entry, i) => (
          <button
            key={i}
            type="button"
            aria-current={entry === current || undefined}
            title={isFile(entry) ? pathText(entry.diff.path) : undefined}
            onClick={() => goTo(entry)}
          >
            {isFile(entry)
              ? <FileEntry review={review} file={entry} />
              : <b class="clip">{plainLine(entry.title, 200)}</b>}
          </button>
        )}
      />
    </nav>
  );
}
