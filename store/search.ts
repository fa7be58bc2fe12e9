/** Search reads the logs themselves, so it needs no memory between searches. */
import { pause } from "../core/watch.ts";
import type { Book } from "./catalog.ts";
import { decoder } from "./log.ts";
import { parseLine } from "./records.ts";
import { Shelf } from "./shelf.ts";
import type { Store } from "./store.ts";
import type { Entry, ThreadState } from "./thread.ts";

const BATCH_BYTES = 256 * 1024;
/** Milliseconds of searching before other calls get a turn. */
const SLICE = 4;

/** Finds a word in any letter case, composed or decomposed, after `spell` has written it. */
function pattern(word: string, spell: (word: string) => string = (same) => same): RegExp {
  const forms = new Set([word.normalize("NFC"), word.normalize("NFD")]);
  return new RegExp([...forms].map((form) => RegExp.escape(spell(form))).join("|"), "iu");
}

/** Runs of one log's entries that one read covers. */
function* batches(entries: Entry[]): Generator<Entry[]> {
  let start = 0;
  for (let end = 1; end <= entries.length; end++) {
    if (end < entries.length && entries[end]!.offset - entries[start]!.offset < BATCH_BYTES) continue;
    yield entries.slice(start, end);
    start = end;
  }
}

/** The threads that hold every word of the query, each in the subject or in any body. */
export async function search(
  store: Store,
  query: string,
  { book, signal }: { book?: Book; signal?: AbortSignal },
): Promise<Shelf> {
  const { catalog } = store;
  const terms = [...new Set(query.split(/\s+/).filter(Boolean))].map((word) => ({
    inText: pattern(word),
    // Most lines are ruled out as JSON, without being parsed.
    inJson: pattern(word, (form) => JSON.stringify(form).slice(1, -1)),
    threads: new Set<ThreadState | null>(),
  }));
  const isLive = (thread: ThreadState | null): thread is ThreadState =>
    thread !== null && catalog.threads.has(thread.id);

  let turnEnds = performance.now() + SLICE;
  for (const { log, posts } of book ? [book] : [...catalog.books.values()]) {
    for (const batch of batches(posts)) {
      // A delete during a pause moves the lines that it keeps.
      const entries = batch.filter(({ thread }) => isLive(thread));
      const [first, last] = [entries[0], entries.at(-1)];
      if (!first || !last) continue;
      const bytes = log.read({ offset: first.offset, length: last.offset + last.length - first.offset });
      for (const { thread, offset, length } of entries) {
        const missing = terms.filter(({ threads }) => !threads.has(thread));
        if (!missing.length) continue;
        const json = decoder.decode(bytes.subarray(offset - first.offset, offset - first.offset + length));
        const likely = missing.filter(({ inJson }) => inJson.test(json));
        const line = likely.length ? parseLine(json) : undefined;
        if (typeof line !== "object" || !("body" in line.record)) continue;
        for (const { inText, threads } of likely) {
          if (inText.test(line.record.body) || inText.test(thread?.subject ?? "")) threads.add(thread);
        }
      }
      if (performance.now() < turnEnds) continue;
      await pause(0);
      signal?.throwIfAborted();
      turnEnds = performance.now() + SLICE;
    }
  }
  const found = terms[0]?.threads.values().filter(isLive).filter((thread) =>
    terms.every(({ threads }) => threads.has(thread))
  );
  return Shelf.of(found ?? []);
}
