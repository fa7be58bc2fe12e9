/** The comments that the person can see and write: on the files of a thread, or on a plan prompt. */
import { batch, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { LIMITS, tooLarge } from "../../../core/limits.ts";
import type { Comment } from "../../../core/requests.ts";
import { type Place, placeKey } from "../../../core/review/comments.ts";

export type Written = Place & { text: string };

export function isSamePlace(a: Place, b: Place | null): boolean {
  return b !== null && placeKey(a) === placeKey(b);
}

export function commentsKey(comments: Comment[] = []): string {
  return JSON.stringify(comments.map((each) => [placeKey(each), each.text]));
}

export class Comments {
  /** Where the person last wrote. */
  readonly writingAt: Signal<Place | null> = signal(null);
  /** The comment that has no text yet, and so is not among the unsent. */
  readonly blankAt: Signal<Place | null> = signal(null);
  /** A comment that has to come on screen. Its box takes this away again. */
  readonly wanted: Signal<Place | null> = signal(null);

  constructor(readonly unsent: ReadonlySignal<Written[]>, readonly save: (comments: Written[]) => void) {}

  textAt(place: Place): string {
    return this.unsent.value.find((each) => isSamePlace(each, place))?.text ?? "";
  }

  /** With `isMove`, the comment that is being written goes to these lines. */
  begin(place: Place, isMove = false): void {
    const all = this.unsent.peek();
    if (all.length >= LIMITS.comments && !this.textAt(place)) {
      throw tooLarge("One more", `${LIMITS.comments} comments`, "Send these first.");
    }
    const moved = isMove && !this.textAt(place) &&
      all.find((each) => isSamePlace(each, this.writingAt.peek()));
    batch(() => {
      if (moved) this.save(all.with(all.indexOf(moved), { ...place, text: moved.text }));
      this.writingAt.value = this.wanted.value = place;
      this.blankAt.value = this.textAt(place) ? null : place;
    });
  }

  /** A blank text takes the comment out. */
  write(place: Place, text: string): void {
    const all = this.unsent.peek();
    const at = all.findIndex((each) => isSamePlace(each, place));
    batch(() => {
      this.save(all.toSpliced(at < 0 ? all.length : at, 1, ...text.trim() ? [{ ...place, text }] : []));
      this.blankAt.value = text.trim() ? null : place;
    });
  }

  /** The person is done with it. If it is blank, it goes. */
  end(place: Place): void {
    for (const at of [this.writingAt, this.blankAt]) if (isSamePlace(place, at.peek())) at.value = null;
  }
}
