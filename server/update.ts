/** Notices that another version of the program is on disk. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Update } from "../core/wire.ts";
import { selfCommand, VERSION, VERSION_FILE } from "../system/program.ts";

/** In milliseconds. A run from source may have to download before it can say its version. */
const TIMES = { tick: 2_000, version: 30_000 };

/** Differs once the file was rewritten or replaced. */
function fingerprint(): Promise<string> {
  return Deno.stat(VERSION_FILE).then(
    ({ ino, size, mtime, mode }) => `${[ino, size, mtime?.getTime(), mode]}`,
    () => "",
  );
}

/** Undefined for a program that is half written or broken. */
export async function installedVersion(): Promise<string | undefined> {
  try {
    const signal = AbortSignal.timeout(TIMES.version);
    const { success, stdout } = await selfCommand(["--version"], { stdin: "null", signal }).output();
    return success ? /^inbox (\d[\w.+-]{0,40})\s*$/.exec(new TextDecoder().decode(stdout))?.[1] : undefined;
  } catch {
    return undefined;
  }
}

export async function watchForUpdates(report: (update: Update | null) => void): Promise<never> {
  let known = await fingerprint();
  while (true) {
    await sleep(TIMES.tick);
    const current = await fingerprint();
    if (current === known) continue;
    const version = await installedVersion();
    // A broken one is asked again, since the files beside it may still be on their way.
    known = version ? current : "broken";
    report(version && version !== VERSION ? { available: true, version } : null);
  }
}
