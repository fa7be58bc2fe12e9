/** Search reads the logs themselves, so that neither memory nor the index has to hold a body. */
import { setTimeout as sleep } from "node:timers/promises";
import { decodeLine, mayHold } from "../../store/history/format.ts";
import type { ListEntry } from "../../store/history/index/queries.ts";
import { textsOf } from "../../store/history/log.ts";
import type { Inbox } from "../inbox.ts";

/** Milliseconds of searching before other calls get a turn. */
const SLICE = 6;

interface Word {
  /** Finds it in any letter case, composed or decomposed. */
  inText: RegExp;
  /** Finds every stored line that may hold it, without parsing any. */
  inStored: RegExp;
}

function wordOf(typed: string): Word {
  const forms = [...new Set([typed.normalize("NFC"), typed.normalize("NFD")])];
  return { inText: new RegExp(forms.map(RegExp.escape).join("|"), "i"), inStored: mayHold(forms) };
}

/** Gives a log's text in pieces, and between pieces lets other calls run. */
type Reader = () => AsyncIterable<string>;

function pacedReader(signal?: AbortSignal): (path: string) => AsyncIterable<string> {
  let turnEnds = performance.now() + SLICE;
  return async function* (path) {
    for (const text of textsOf(path)) {
      yield text;
      if (performance.now() < turnEnds) continue;
      await sleep(0, undefined, { signal });
      turnEnds = performance.now() + SLICE;
    }
  };
}

/** Most logs lack one of the words altogether, and this finds that out without parsing them. */
async function mayHoldAll(read: Reader, words: Word[]): Promise<boolean> {
  let missing = words;
  for await (const text of read()) {
    missing = missing.filter(({ inStored }) => !inStored.test(text));
    if (!missing.length) return true;
  }
  return false;
}

async function searchLog({ index }: Inbox, read: Reader, words: Word[]): Promise<ListEntry[]> {
  /** The words that each thread has yet to show. */
  const lacking = new Map<string, Word[]>();
  const found: ListEntry[][] = [];
  for await (const text of read()) {
    const ids: string[] = [];
    for (const stored of text.split("\n")) {
      const line = words.some(({ inStored }) => inStored.test(stored)) && decodeLine(stored);
      if (typeof line !== "object" || (line.kind !== "message" && line.kind !== "reply")) continue;
      const { thread_id, body } = line.record;
      const subject = line.kind === "message" ? line.record.subject : "";
      const wanted = lacking.get(thread_id) ?? words;
      const left = wanted.filter(({ inText }) => !inText.test(body) && !inText.test(subject));
      if (wanted.length && !left.length) ids.push(thread_id);
      lacking.set(thread_id, left);
    }
    if (ids.length) found.push(index.listEntries(ids));
  }
  return found.flat();
}

/** The threads that hold every word of the query, each in the subject or in any body. */
export async function search(
  inbox: Inbox,
  query: string,
  { folder, signal }: { folder?: string; signal?: AbortSignal },
): Promise<ListEntry[]> {
  const { indexer } = inbox.history;
  const words = [...new Set(query.trim().split(/\s+/))].map(wordOf);
  const paced = pacedReader(signal);
  const found: ListEntry[][] = [];
  for (const { log } of folder ? [indexer.folder(folder)] : indexer.readableFolders()) {
    const read: Reader = () => paced(log.path);
    if (await mayHoldAll(read, words)) found.push(await searchLog(inbox, read, words));
  }
  return found.flat();
}
