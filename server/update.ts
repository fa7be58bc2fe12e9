/** Notices that another version of the program is on disk. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Update } from "../core/wire.ts";
import { VERSION } from "../core/version.ts";
import { installedVersion, VERSION_FILE } from "../system/program.ts";

/** In milliseconds. */
const INTERVAL = 2_000;

/** Differs once the file was rewritten or replaced. */
function fingerprint(): Promise<string> {
  return Deno.stat(VERSION_FILE).then(
    ({ ino, size, mtime, mode }) => `${[ino, size, mtime?.getTime(), mode]}`,
    () => "",
  );
}

export async function watchForUpdates(report: (update: Update | null) => void): Promise<never> {
  let known = await fingerprint();
  while (true) {
    await sleep(INTERVAL);
    const current = await fingerprint();
    if (current === known) continue;
    const version = await installedVersion();
    // A program that does not run is tried again at each tick, since its other files may still be being installed.
    known = version ? current : "broken";
    report(version && version !== VERSION ? { available: true, version } : null);
  }
}
