/** What a running server does by the clock. */
import { messageOf } from "../core/errors.ts";
import { saveUnsaved } from "../inbox/delivery/steps.ts";
import { pruneSettledClaims } from "../inbox/delivery/wakes.ts";
import { sweepBlobs } from "../inbox/threads/attachments.ts";
import { replaceLinks } from "../store/copies.ts";
import { pruneLeases } from "../store/lease.ts";
import { readRegistry, writeRegistry } from "../store/registry.ts";
import { keepReserve } from "../store/reserve.ts";
import { takeStopRequest } from "../store/stop_request.ts";
import type { Instance } from "./instance.ts";

/** In milliseconds. */
const EVERY = { second: 1_000, tenSeconds: 10_000, minute: 60_000, halfHour: 1_800_000 };
/** A week. After a backup is restored, a claim that is still there says exactly what became of its reply. */
const CLAIMS_KEPT = 7 * 24 * 3_600_000;

/** Leaves when the data folder is no longer this server's or asks it to, and mends a registry that was garbled. */
function checkFolder({ inbox, registry, tell }: Instance): void {
  if (!inbox.writer.lock.intact()) return tell({ type: "exit", why: "evicted" });
  const why = takeStopRequest(inbox.dir, registry.serverSession);
  if (why) return tell({ type: "exit", why });
  if (readRegistry(inbox.dir)?.token !== registry.token) writeRegistry(inbox.dir, registry);
}

export function startUpkeep(instance: Instance): void {
  const { inbox } = instance;
  /** A chore that fails is logged once, and tried again at its next turn. */
  function repeat(name: string, interval: number, chore: () => void, { atOnce = false } = {}): void {
    let failing = false;
    function run(): void {
      try {
        chore();
        failing = false;
      } catch (error) {
        if (!failing) inbox.log(`failed to ${name}: ${messageOf(error)}`);
        failing = true;
      }
    }
    setInterval(run, interval);
    if (atOnce) run();
  }
  repeat("check the data folder", EVERY.second, () => checkFolder(instance));
  repeat("sweep keys", EVERY.minute, () => instance.access.sweep(), { atOnce: true });
  repeat("keep the devices' port", EVERY.second, () => instance.access.keepPort());
  repeat("look for changed logs", EVERY.tenSeconds, () => inbox.history.indexer.refreshAll("all"));
  repeat("record deliveries", EVERY.second, () => saveUnsaved(inbox));
  repeat("store turns", EVERY.second, () => inbox.pendingWrites.retry());
  repeat("prune leases", EVERY.minute, () => pruneLeases(inbox.dir, Date.now()), { atOnce: true });
  repeat("prune claims", EVERY.halfHour, () => pruneSettledClaims(inbox, Date.now() - CLAIMS_KEPT), {
    atOnce: true,
  });
  repeat("set disk space aside", EVERY.minute, () => keepReserve(inbox.dir), { atOnce: true });
  repeat("replace links to blobs", EVERY.halfHour, () => replaceLinks(inbox.dir), { atOnce: true });
  repeat("sweep blobs", EVERY.halfHour, () => sweepBlobs(inbox), { atOnce: true });
}
