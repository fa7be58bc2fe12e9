/** Deleting really erases, since people paste secrets: the log is written again without the text. */
import { setTimeout as sleep } from "node:timers/promises";
import { sizeText } from "../../core/attachments.ts";
import { messageOf } from "../../core/errors.ts";
import { isDiskFull, remove } from "../../system/files.ts";
import { type DeletedThreads, releaseFiles } from "../blob_uses.ts";
import { withReserve } from "../reserve.ts";
import { decodeLine, encodeLine } from "./format.ts";
import type { History } from "./history.ts";
import { ProjectRows, purgeSome, retireProject } from "./index/writes.ts";
import { linesOf } from "./log.ts";
import { LOG_FILE, type ProjectFolder, UNSENT_FOLDER, unsentFile } from "./project_folder.ts";

/** How many threads of a project are looked at before other calls get a turn. */
const STEP = 2_000;

const encoder = new TextEncoder();

/**
 * Rewrites the log. On a full disk it frees the reserve and calls `content` again, and then reports how much room it
 * needs.
 */
function rewrite(
  { writer }: History,
  folder: ProjectFolder,
  deleted: DeletedThreads,
  bytes: number,
  content: () => Iterable<Uint8Array>,
): void {
  writer.write(() => {
    try {
      withReserve(writer.dir, () => {
        // Mark the files first, so that a sweep erases them after a crash. The sweep spares any that the log still names.
        releaseFiles(writer.dir, deleted);
        folder.log.rewrite(content());
      });
    } catch (error) {
      throw isDiskFull(error)
        ? new Error(`the disk is full, and this delete needs ${sizeText(bytes)} free`)
        : error;
    }
  }, "Nothing was deleted");
}

/** The steps after the rewrite. The log has changed whether they fail or not, so the index is told first. */
function finish({ writer, indexer }: History, folder: ProjectFolder): void {
  indexer.announce();
  writer.write(() => folder.log.syncFolders(), "It is deleted, but a power cut could bring it back");
}

/** Removes unsent text. If that fails, the next read of the project removes it. */
function removeUnsent({ listener }: History, folder: ProjectFolder, name: string): void {
  try {
    remove(folder.pathOf(name));
  } catch (error) {
    listener.log(`failed to remove a deleted draft: ${messageOf(error)}`);
  }
}

export function eraseThread(history: History, threadId: string): void {
  const { index, indexer } = history;
  const folder = history.currentFolder(threadId);
  const { sends, blobs } = index.traces([threadId]);
  const tombstone = history.withSeq({
    kind: "deleted",
    id: threadId,
    record: { thread_ids: [threadId], sends },
  });
  const damage = index.damage().filter((each) => each.folder === folder.name);
  const damaged = new Set(damage.filter(({ file }) => file === LOG_FILE).map(({ line }) => line));

  const moved = new Map<number, number>();
  rewrite(
    history,
    folder,
    { threadIds: [threadId], blobs },
    Deno.statSync(folder.log.path).size,
    function* () {
      let size = 0;
      for (const { text, bytes, number, offset } of linesOf(folder.log.path)) {
        const line = decodeLine(text);
        // A damaged line that names the thread may hold its text, and so may any line that a crash tore.
        const stays = typeof line === "object"
          ? line.kind === "deleted" || line.record.thread_id !== threadId
          : damaged.has(number) && !text.includes(threadId);
        if (!stays) continue;
        moved.set(offset, size);
        size += bytes.length + 1;
        yield bytes;
      }
      yield encoder.encode(encodeLine(tombstone));
    },
  );

  // A sync tool's copy of the thread's file has a longer name.
  const unsent = folder.files().filter((file) =>
    file.startsWith(unsentFile(threadId).replace(/\.jsonl$/, ""))
  );
  for (const file of unsent) removeUnsent(history, folder, file);
  // Damaged lines are known by their numbers, which have changed.
  if (damage.length) indexer.readAgain(folder);
  else {
    folder.project = undefined;
    for (const file of [LOG_FILE, ...unsent]) folder.stamp(file);
    indexer.update(folder, (rows) => {
      rows.removeThread(threadId, moved);
      rows.addTombstone(tombstone);
      for (const file of [LOG_FILE, ...unsent]) rows.saveStamp(file);
    });
  }
  indexer.file.emptyJournal();
  finish(history, folder);
}

/** Returns the ids of its threads. A project may have 100,000 threads, so all but the rewrite itself is done in steps. */
export async function eraseProject(
  history: History,
  folderName: string,
  projectId: string,
): Promise<string[]> {
  const { index, indexer } = history;
  const folder = indexer.folder(folderName);
  const [cursor, version, early] = [index.cursor(), indexer.version, index.threadIds(folderName)];
  const traces = [];
  for (let start = 0; start < early.length; start += STEP) {
    traces.push(index.traces(early.slice(start, start + STEP)));
    await sleep(0);
  }

  // What was written during those steps goes too.
  indexer.refresh(folder);
  const late = indexer.version !== version ? index.threadIds(folderName) : index.linesAfter(cursor, -1)
    .flatMap((line) => line.folder === folderName ? line.threadId ?? [] : []);
  traces.push(index.traces(late));
  const thread_ids = [...new Set([...early, ...late])];
  // The one tombstone also stands for those of earlier deletes.
  const sends = index.deletedSends(folderName).concat(...traces.map(({ sends }) => sends));
  const tombstone = history.withSeq({ kind: "deleted", id: projectId, record: { thread_ids, sends } });
  const bytes = encoder.encode(encodeLine(tombstone));
  const blobs = traces.flatMap(({ blobs }) => blobs);
  rewrite(
    history,
    folder,
    { threadIds: thread_ids, blobs, wholeFolder: folderName },
    bytes.length,
    () => [bytes],
  );

  removeUnsent(history, folder, UNSENT_FOLDER);
  folder.forget();
  folder.stamp(LOG_FILE);
  indexer.file.write((db) => {
    retireProject(db, folderName);
    const rows = new ProjectRows(db, folder);
    rows.addTombstone(tombstone);
    rows.saveStamp(LOG_FILE);
  });
  finish(history, folder);
  do await sleep(0); while (indexer.file.write(purgeSome));
  indexer.file.emptyJournal();
  return thread_ids;
}
