/** Search reads the logs themselves, so it needs no memory between searches. */
import { setTimeout as pause } from "node:timers/promises";
import type { Book } from "../../store/book.ts";
import { decoder } from "../../store/history/log.ts";
import { bodyOf } from "../../core/thread/records.ts";
import { Shelf } from "../../store/shelf.ts";
import type { Store } from "../../store/history/history.ts";
import type { Post, ThreadState } from "../../core/thread/state.ts";

const BATCH_BYTES = 256 * 1024;
/** Milliseconds of searching before other calls get a turn. */
const SLICE = 6;

/** Finds a word in any letter case, composed or decomposed. */
function pattern(word: string): RegExp {
  const forms = new Set([word.normalize("NFC"), word.normalize("NFD")]);
  return new RegExp([...forms].map(RegExp.escape).join("|"), "i");
}

/** Runs of one log's posts that one read covers. */
function* batches(posts: Post[]): Generator<Post[]> {
  let start = 0;
  for (let end = 1; end <= posts.length; end++) {
    if (end < posts.length && posts[end]!.offset - posts[start]!.offset < BATCH_BYTES) continue;
    yield posts.slice(start, end);
    start = end;
  }
}

/** The threads that hold every word of the query, each in the subject or in any body. */
export async function search(
  { catalog }: Store,
  query: string,
  { book, signal }: { book?: Book; signal?: AbortSignal },
): Promise<Shelf> {
  const words = [...new Set(query.split(/\s+/).filter(Boolean))].map(pattern);
  /** The words that a thread of several posts still lacks. */
  const lacking = new Map<ThreadState, RegExp[]>();
  const room = new Uint8Array(2 * BATCH_BYTES);
  const found: ThreadState[] = [];

  let turnEnds = performance.now() + SLICE;
  for (const { log, posts } of book ? [book] : [...catalog.books.values()]) {
    for (const batch of batches(posts)) {
      // A delete during a pause moves the lines that it keeps.
      const live = batch.filter(({ thread }) => !thread.deleted);
      const [first, last] = [live[0], live.at(-1)];
      if (!first || !last) continue;
      const bytes = log.read(
        { offset: first.offset, length: last.offset + last.length - first.offset },
        room,
      );
      for (const { thread, offset, length } of live) {
        const wanted = lacking.get(thread) ?? words;
        if (!wanted.length) continue;
        const body = bodyOf(
          decoder.decode(bytes.subarray(offset - first.offset, offset - first.offset + length)),
        );
        const left = wanted.filter((word) => !word.test(body) && !word.test(thread.subject));
        if (!left.length) found.push(thread);
        if (thread.posts.length > 1) lacking.set(thread, left);
      }
      if (performance.now() < turnEnds) continue;
      await pause(0);
      signal?.throwIfAborted();
      turnEnds = performance.now() + SLICE;
    }
  }
  return Shelf.of(found);
}
