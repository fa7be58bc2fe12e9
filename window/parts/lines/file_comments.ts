/** The comments on one file, by the lines that its view shows. */
import { computed, type ReadonlySignal } from "@preact/signals";
import type { Comment } from "../../../core/requests.ts";
import { isOn, type Place } from "../../../core/review/comments.ts";
import type { LineRange, Side } from "../../../core/review/lines.ts";
import { isTouch } from "../../basics/screen.ts";
import { type Comments, isSamePlace } from "../../state/unsent/comments.ts";

/** What a comment on one side of a view is stored as being on. */
export type Target = Omit<Place, "from" | "to">;

export interface Placed {
  place: Place;
  range: LineRange;
  /** Only of a comment that was sent. */
  sent?: string;
}

export class FileComments {
  /** Those that were sent come first. */
  readonly placed: ReadonlySignal<Placed[]> = computed(() => {
    const [unsent, blankAt] = [this.all.unsent.value, this.all.blankAt.value];
    const isNew = blankAt && !unsent.some((each) => isSamePlace(each, blankAt));
    return [
      ...this.sent.value.map(({ text, ...place }) => ({ place, sent: text })),
      ...unsent.map(({ text: _, ...place }) => ({ place })),
      ...isNew ? [{ place: blankAt }] : [],
    ].flatMap((each) => {
      const range = this.rangeOf(each.place);
      return range ? { ...each, range } : [];
    });
  });

  constructor(
    readonly all: Comments,
    readonly sent: ReadonlySignal<Comment[]>,
    readonly targets: { old?: Target; new: Target },
  ) {}

  /** Undefined for a place in another file. */
  rangeOf(place: Place | null): LineRange | undefined {
    const side = (["new", "old"] satisfies Side[]).find((side) => {
      const target = this.targets[side];
      return place && target && isOn(place, { sha256: target.sha256, id: target.attachment_id }) &&
        place.path === target.path && (place.side ?? "new") === (target.side ?? "new");
    });
    return side && { side, from: place!.from, to: place!.to };
  }

  /** The comment that a press on a line's number extends, if any. A finger has no Shift key. */
  extendedBy({ shiftKey }: MouseEvent): LineRange | undefined {
    return this.rangeOf(shiftKey ? this.all.writingAt.peek() : isTouch() ? this.all.blankAt.peek() : null);
  }

  begin({ side = "new", from, to }: LineRange, isMove = false): void {
    this.all.begin({ ...this.targets[side]!, from, to }, isMove);
  }
}
