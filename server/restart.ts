/** Puts the program on disk in this server's place. If that program is broken, this one goes on serving. */
import { setTimeout as sleep } from "node:timers/promises";
import { prepareStart, spawnServer } from "../client/lifecycle.ts";
import { messageOf } from "../core/errors.ts";
import { installedVersion, orphanCommand, ORPHANS_INHERIT_CONNECTIONS } from "../system/program.ts";
import { writeLog } from "./log_file.ts";

/** In milliseconds. Deno does not say when a terminated Worker has closed what it had open. */
const WORKER_CLOSES_IN = 250;

function logFailure(dir: string, error: unknown): void {
  writeLog(dir, `failed to restart: ${messageOf(error)}`);
}

/** The Worker ends first, since the next server would inherit its connections and leave them open and silent for good. */
async function closeThenStart(dir: string, worker: Worker): Promise<never> {
  if (!await installedVersion()) throw new Error("the program on disk does not run");
  using _start = await prepareStart(dir);
  worker.terminate();
  writeLog(dir, "exit: restart");
  await sleep(WORKER_CLOSES_IN);
  await spawnServer(dir).catch((error) => logFailure(dir, error));
  Deno.exit();
}

export async function restart(dir: string, worker: Worker): Promise<void> {
  try {
    if (ORPHANS_INHERIT_CONNECTIONS) await closeThenStart(dir, worker);
    else orphanCommand(["restart"], dir).spawn();
  } catch (error) {
    logFailure(dir, error);
  }
}
