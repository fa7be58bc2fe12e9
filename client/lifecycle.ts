/** Starts and stops the Inbox from another process. */
import { setTimeout as sleep } from "node:timers/promises";
import { InboxError, messageOf } from "../core/errors.ts";
import { isBefore, VERSION } from "../core/version.ts";
import { installedVersion, orphanCommand, SERVER_REPORTS } from "../system/program.ts";
import { isIndexing } from "../store/indexing_flag.ts";
import { isOutdated, readRegistry, type Registry } from "../store/registry.ts";
import { requestStop } from "../store/stop_request.ts";
import { makeDir } from "../system/files.ts";
import type { Lock } from "../system/lock.ts";
import { busyError, probe, type Running, serverHoldsLock, takeStartLock } from "./find.ts";
import { requestJson } from "./http.ts";
import { checkLoopback, isOutOfReach, outOfReach } from "./loopback.ts";

/** How long a server that holds its lock may stay silent before a caller gives up. */
const BUSY_TIMEOUT = 30_000;
/** The same for one whose port refuses, as it does for a moment while that starts or ends. */
const REFUSED_TIMEOUT = 2_000;
const EXIT_TIMEOUT = 3_000;
const DID_NOT_START = 'The Inbox ended as it started. Run "inbox --no-open" to see why.';

/** The lines with which `inbox serve` tells its starter how it went. Any other line is an error. */
export const READY = "ready";
export const TAKEN = "Another Inbox is using the data folder.";

/** A server that dies while indexing leaves its flag behind, so this wait has an end even then. */
async function untilListening(dir: string): Promise<void> {
  for (const start = performance.now(); (await probe(dir)).state !== "running"; await sleep(25)) {
    const patience = isIndexing(dir) ? 10 * BUSY_TIMEOUT : BUSY_TIMEOUT;
    if (performance.now() - start > patience) throw new InboxError("inbox_unavailable", DID_NOT_START);
  }
}

/**
 * Starts a detached server, and waits until it listens or finds another there. The caller holds the start lock,
 * but a server whose starter was killed may still be on its way.
 */
export async function spawnServer(dir: string, port?: number): Promise<void> {
  const child = orphanCommand(["serve", ...(port ? ["--port", `${port}`] : [])], dir, "piped").spawn();
  const reader = child.stdout.getReader();
  const said = new TextDecoder().decode((await reader.read()).value).trim();
  await reader.cancel();
  // Nothing awaits the exit, but asking for the status is what reaps the child.
  void child.status;
  child.unref();
  if (!SERVER_REPORTS) return untilListening(dir);
  if (said !== READY && said !== TAKEN) {
    throw new InboxError(
      "inbox_unavailable",
      said || DID_NOT_START,
    );
  }
}

export interface StartOptions {
  signal?: AbortSignal;
  /** Brings a server up, while the start lock is held. The default is a detached one. */
  launch?: () => Promise<unknown>;
}

/** After a rollback, the program on disk is no newer than the server. Each call would then restart that server in vain. */
async function checkCanReplace({ version }: Registry): Promise<void> {
  const installed = await installedVersion();
  if (installed && isBefore(version, installed)) return;
  throw new InboxError(
    "inbox_unavailable",
    `The Inbox runs version ${version}, and this process version ${VERSION}, which is no longer installed. Restart this agent or command.`,
  );
}

/**
 * The running Inbox, started first if it is stopped. A busy one is waited for, and never replaced. One of an earlier version is
 * restarted, and one of a later version is left as it is.
 */
export async function ensureRunning(
  dir: string,
  { signal, launch = () => spawnServer(dir) }: StartOptions = {},
): Promise<Running> {
  let launched = false;
  let refusedSince: number | undefined;
  for (let tries = 0, end = performance.now() + BUSY_TIMEOUT; performance.now() < end; tries++) {
    const found = await probe(dir);
    if (found.state === "running" && !isOutdated(found.registry)) return found;
    if (found.state === "running") await checkCanReplace(found.registry);
    if (!tries) await checkLoopback();
    if (tries && !launched) await sleep(25);
    using start = await prepareStart(dir, signal);
    // Another process may have replaced it since, so this goes by the registry as it is under the lock.
    if (found.state === "running" && readRegistry(dir)?.serverSession === found.registry.serverSession) {
      await stopServer(dir, start, { restart: true });
    }
    launched = !serverHoldsLock(dir, start);
    if (launched) await launch();
    refusedSince = !launched && await isOutOfReach(dir) ? refusedSince ?? performance.now() : undefined;
    if (refusedSince && performance.now() - refusedSince > REFUSED_TIMEOUT) throw outOfReach();
    if (!tries || isIndexing(dir)) end = performance.now() + BUSY_TIMEOUT;
  }
  throw busyError(dir);
}

/** Makes the data folder and takes the start lock. */
export async function prepareStart(dir: string, signal?: AbortSignal): Promise<Lock> {
  try {
    makeDir(dir);
    return await takeStartLock(dir, signal);
  } catch (error) {
    if (error instanceof InboxError || signal?.aborted) throw error;
    throw cannotWrite(dir, error, "Fix that, or set INBOX_DATA_DIR to another folder.");
  }
}

export function cannotWrite(dir: string, cause: unknown, advice: string): InboxError {
  return new InboxError(
    "inbox_unavailable",
    `Cannot write to the data folder ${dir}: ${messageOf(cause)}. ${advice}`,
  );
}

async function exits(dir: string, start: Lock): Promise<boolean> {
  for (const end = performance.now() + EXIT_TIMEOUT; performance.now() < end; await sleep(10)) {
    if (!serverHoldsLock(dir, start)) return true;
  }
  return false;
}

/**
 * Stops the Inbox, and says whether one ran. With `restart`, cut-off calls wait for the next server.
 * The caller holds the start lock, so nothing starts another meanwhile.
 */
export async function stopServer(dir: string, start: Lock, { restart = false } = {}): Promise<boolean> {
  if (!serverHoldsLock(dir, start)) return false;
  const found = await probe(dir);
  if (found.state === "running") {
    const { url, token } = found.registry;
    const signal = AbortSignal.timeout(EXIT_TIMEOUT);
    // The exit can cut the answer off. The lock says whether it worked.
    await requestJson(`${url}/api/inbox/control/stop`, { secret: token, json: { restart }, signal }).catch(
      () => {},
    );
  } else if (await isOutOfReach(dir)) requestStop(dir, restart ? "restart" : "stop");
  if (await exits(dir, start)) return true;
  // A recorded pid may be anybody's by now. This one comes from the server that just proved itself.
  const still = await probe(dir);
  if (still.state === "running") Deno.kill(still.health.pid, "SIGTERM");
  if (still.state === "running" && await exits(dir, start)) return true;
  throw busyError(dir);
}
