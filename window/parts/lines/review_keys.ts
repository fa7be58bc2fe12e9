import { type Signal, signal } from "@preact/signals";

/** What the keys can do in the file that is on screen. */
export interface ReviewKeys {
  stepFile?(by: 1 | -1): void;
  stepHunk(by: 1 | -1): void;
  toggleViewed?(): void;
  showWholeFile?(): Promise<void>;
  /** On the marked lines. */
  comment(): void;
}

export const reviewKeys: Signal<ReviewKeys | null> = signal(null);

/** Gives the keys to a view, until the returned function is called. */
export function takeKeys(keys: ReviewKeys): () => void {
  reviewKeys.value = keys;
  return () => void (reviewKeys.peek() === keys && (reviewKeys.value = null));
}
