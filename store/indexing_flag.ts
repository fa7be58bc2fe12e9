/** A server that is reading a long history answers nothing meanwhile. An empty file tells its callers why. */
import { messageOf } from "../core/errors.ts";
import { FILE_MODE, ifExists, remove } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";

/** Less than this is read too quickly for anybody to notice. */
const LONG_HISTORY_BYTES = 4_000_000;

export function isIndexing(dir: string): boolean {
  return ifExists(() => Deno.statSync(pathIn(dir, "indexing"))) !== undefined;
}

export function clearIndexing(dir: string): void {
  remove(pathIn(dir, "indexing"));
}

/** Keeps the flag up until the result is disposed, if those logs are long. */
export function showIndexing(dir: string, logs: string[], log: (text: string) => void): Disposable | null {
  try {
    const bytes = logs.reduce((sum, path) => sum + (ifExists(() => Deno.statSync(path))?.size ?? 0), 0);
    if (bytes < LONG_HISTORY_BYTES) return null;
    Deno.writeTextFileSync(pathIn(dir, "indexing"), "", { mode: FILE_MODE });
    return { [Symbol.dispose]: () => clearIndexing(dir) };
  } catch (error) {
    log(`failed to show that it is indexing: ${messageOf(error)}`);
    return null;
  }
}
