/** Search reads the logs themselves, so that neither memory nor the index has to hold a body. */
import { setTimeout as sleep } from "node:timers/promises";
import { markdownExcerpt } from "../../core/excerpt.ts";
import { CLOSING_WORDS } from "../../core/reply_text.ts";
import { excerptOf, patternOf, searchForm, termsOf } from "../../core/search.ts";
import type { Kind, Line } from "../../core/thread/records.ts";
import type { Attachment, Match } from "../../core/wire.ts";
import { decodeLine, mayHold } from "../../store/history/format.ts";
import type { ListEntry } from "../../store/history/index/queries.ts";
import { textsOf } from "../../store/history/log.ts";
import type { Inbox } from "../inbox.ts";

/** Milliseconds of searching before other calls get a turn. */
const SLICE = 6;

interface Term {
  inText: RegExp;
  /** Finds every stored line that may hold it, without parsing any. */
  inStored: RegExp;
}

export interface Found {
  entries: ListEntry[];
  matchOf(threadId: string): Match | undefined;
}

/** What a search knows of a thread so far. */
interface Progress {
  lacking: Term[];
  /** The first of the posts that say the most terms, and how many that is. */
  bestId: string;
  bestCount: number;
}

/** The kinds of line that each reader searches. Typed prompts, turns and titles are for the person alone. */
const SEARCHED = {
  agent: ["message", "reply"],
  person: ["message", "reply", "typed", "turn_end", "conversation"],
} as const;

type PostLine = Line<(typeof SEARCHED.person)[number]>;

/** A file's path, where that holds its name. */
function fileText({ name, path }: Attachment): string {
  return path?.endsWith(name) ? path : name;
}

/**
 * What the agent or the person said or attached in a post, without the text that Inbox puts around a reply. `labelText`
 * gives the text of a choice that the person picked.
 */
function saidIn({ kind, record }: PostLine, labelText = (label: string): string => label): string {
  if (kind === "conversation") return "";
  if (kind === "typed") return record.body;
  if (kind === "turn_end") return [record.body, record.error ?? ""].join("\n");
  const files = record.attachments.map(fileText);
  if (kind === "message") return [record.body, ...files].join("\n");
  const words = record.body.slice(...record.words_at);
  const answers = record.answers.flatMap((
    { answer },
  ) => [...answer.selected.map(labelText), answer.other, answer.text, answer.note]);
  const comments = record.comments?.map(({ text }) => text) ?? [];
  return [words === CLOSING_WORDS ? "" : words, ...answers, ...comments, ...files].filter(Boolean).join("\n");
}

/** An agent writes Markdown, also in the labels of its choices. The person's own text and the names of files are literal. */
function excerptIn(line: PostLine, pattern: RegExp): string {
  const holds = (text: string): boolean => pattern.test(searchForm(text));
  if (line.kind === "turn_end") return markdownExcerpt(saidIn(line), pattern);
  if (line.kind !== "message") {
    return excerptOf(saidIn(line, (label) => markdownExcerpt(label, pattern)), pattern);
  }
  const { body, attachments } = line.record;
  const file = attachments.map(fileText).find(holds);
  return file && !holds(body) ? excerptOf(file, pattern) : markdownExcerpt(body, pattern);
}

function namesIn({ kind, record }: PostLine): string {
  if (kind !== "message" && kind !== "conversation") return "";
  return [kind === "message" ? record.subject : record.title, record.project.name, record.author.name].join(
    "\n",
  );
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

/** Most logs lack one of the terms altogether, and this finds that out without parsing them. */
async function mayHoldAll(read: Reader, terms: Term[]): Promise<boolean> {
  let missing = terms;
  for await (const text of read()) {
    const form = searchForm(text);
    missing = missing.filter(({ inStored }) => !inStored.test(form));
    if (!missing.length) return true;
  }
  return false;
}

/** The posts in a piece of a log that may hold any of the terms. */
function postsIn(text: string, terms: Term[], kinds: readonly Kind[]): PostLine[] {
  return text.split("\n").flatMap((stored) => {
    const mayHoldAny = (text: string): boolean => terms.some(({ inStored }) => inStored.test(text));
    const line = (mayHoldAny(stored) || mayHoldAny(searchForm(stored))) && decodeLine(stored);
    return typeof line === "object" && kinds.includes(line.kind) ? [line as PostLine] : [];
  });
}

/** Records which terms a post holds. Returns true if the post has the last term that its thread was missing. */
function advance(threads: Map<string, Progress>, line: PostLine, terms: Term[]): boolean {
  const progress = threads.getOrInsert(line.record.thread_id, {
    lacking: terms,
    bestId: line.id,
    bestCount: 0,
  });
  if (progress.bestCount === terms.length) return false;
  const said = searchForm(saidIn(line));
  const held = terms.filter(({ inText }) => inText.test(said));
  if (held.length > progress.bestCount) [progress.bestId, progress.bestCount] = [line.id, held.length];
  if (!progress.lacking.length) return false;
  progress.lacking = progress.lacking.filter((term) =>
    !held.includes(term) && !term.inText.test(searchForm(namesIn(line)))
  );
  return !progress.lacking.length;
}

/** The threads that hold every term of the query, each in a post, the subject, or a project's or an agent's name. */
export async function search(
  inbox: Inbox,
  query: string,
  { folder, signal, reader }: { folder?: string; signal?: AbortSignal; reader: keyof typeof SEARCHED },
): Promise<Found> {
  const { history, index } = inbox;
  const typed = termsOf(query);
  const terms = typed.map((term): Term => ({ inText: patternOf([term]), inStored: mayHold(term) }));
  const paced = pacedReader(signal);
  const threads = new Map<string, Progress>();
  const entries: ListEntry[][] = [];
  for (const { log } of folder ? [history.indexer.folder(folder)] : history.indexer.readableFolders()) {
    const read: Reader = () => paced(log.path);
    if (!await mayHoldAll(read, terms)) continue;
    for await (const text of read()) {
      const ids = postsIn(text, terms, SEARCHED[reader]).filter((line) => advance(threads, line, terms))
        .map(({ record }) => record.thread_id);
      if (ids.length) entries.push(index.listEntries(ids));
    }
  }
  function matchOf(threadId: string): Match | undefined {
    const id = threads.get(threadId)?.bestId ?? threadId;
    const post = index.post(id) ?? index.turnLine(id);
    return post && { message_id: id, excerpt: excerptIn(history.read(post) as PostLine, patternOf(typed)) };
  }
  return { entries: entries.flat(), matchOf };
}
