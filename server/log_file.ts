import { pathIn } from "../store/data_dir.ts";
import { FILE_MODE, replaceFile } from "../system/files.ts";

export const LOG_BYTES = 256 * 1024;

/** Adds a line to inbox.log, and drops its older half when it is full. Never pass message text or a secret. */
export function writeLog(dir: string, text: string): void {
  const path = pathIn(dir, "log");
  try {
    Deno.writeTextFileSync(path, `${new Date().toISOString()} ${text.slice(0, 4000)}\n`, {
      append: true,
      mode: FILE_MODE,
    });
    if (Deno.statSync(path).size <= LOG_BYTES) return;
    const newer = Deno.readFileSync(path).subarray(-LOG_BYTES / 2);
    replaceFile(path, [newer.subarray(newer.indexOf(0x0a) + 1)], { sync: "none" });
  } catch {
    // A full disk or a removed folder must not end the server.
  }
}
