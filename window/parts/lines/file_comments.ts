/** The comments on one file, by the lines that its view shows. */
import { computed, type ReadonlySignal } from "@preact/signals";
import type { Comment } from "../../../core/requests.ts";
import { isOn, type Place } from "../../../core/review/comments.ts";
import type { LineRange, Side } from "../../../core/review/lines.ts";
import { isTouch } from "../../basics/screen.ts";
import { type Comments, isSamePlace } from "../../state/unsent/comments.ts";

/** What a comment on one side of a view is stored as being on. */
export type Target = Omit<Place, "from" | "to">;

/** A comment that was sent on an earlier version of the file. */
export interface Earlier {
  text: string;
  /** Where it was written, and the lines that it quoted. */
  was: Place;
  lines: string[];
  /** Where it stands in this version, if it has a line here. */
  now?: Place;
  isChanged: boolean;
}

export interface Listed {
  place: Place;
  /** It is undefined if the view has no line for it. */
  range?: LineRange;
  /** Only of a comment that was sent. */
  sent?: string;
  earlier?: Earlier;
}

export type Placed = Listed & { range: LineRange };

export class FileComments {
  /** Oldest first. */
  readonly listed: ReadonlySignal<Listed[]> = computed(() => {
    const [unsent, blankAt] = [this.all.unsent.value, this.all.blankAt.value];
    const isNew = blankAt && !unsent.some((each) => isSamePlace(each, blankAt));
    const carried = this.carried.value.map((earlier) => {
      const { text, was, now = null } = earlier;
      return { place: was, range: this.rangeOf(now) ?? this.rangeOf(was), sent: text, earlier };
    });
    const own = [
      ...this.sent.value.map(({ text, ...place }) => ({ place, sent: text })),
      ...unsent.map(({ text: _, ...place }) => ({ place })),
      ...isNew ? [{ place: blankAt }] : [],
    ].flatMap((each) => {
      const range = this.rangeOf(each.place);
      return range ? { ...each, range } : [];
    });
    return [...carried, ...own];
  });

  readonly placed: ReadonlySignal<Placed[]> = computed(() =>
    this.listed.value.filter((each): each is Placed => each.range !== undefined)
  );

  constructor(
    readonly all: Comments,
    readonly targets: Partial<Record<Side, Target>>,
    readonly sent: ReadonlySignal<Comment[]>,
    readonly carried: ReadonlySignal<Earlier[]>,
  ) {}

  /** How many earlier comments are on lines that are still as they were. */
  get unanswered(): number {
    return this.carried.value.filter(({ isChanged }) => !isChanged).length;
  }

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
    const target = this.targets[side];
    if (!target) throw new Error("That line is not in this version, so it takes no comment.");
    this.all.begin({ ...target, from, to }, isMove);
  }
}
