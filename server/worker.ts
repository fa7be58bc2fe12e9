/** The server's entry. It runs in a Worker that can use the data folder and 127.0.0.1, and nothing else. */
import { InboxError, messageOf } from "../core/errors.ts";
import { sweepBlobs } from "../store/blobs.ts";
import { pathIn } from "../store/data_dir.ts";
import { Lock } from "../system/lock.ts";
import { baseUrl, readRegistry, type Registry, writeRegistry } from "../store/registry.ts";
import { newSecret, readKey, replaceKey } from "../store/secrets.ts";
import { Store } from "../store/history/history.ts";
import { pruneWakes } from "../inbox/delivery/wakes.ts";
import { announceMessages } from "./announce.ts";
import { createApp } from "./app.ts";
import { explain, type Instance } from "./instance.ts";
import { listen } from "./listen.ts";
import type { Assets, ToSupervisor, ToWorker } from "./protocol.ts";

const UPKEEP_INTERVAL = 1_000;
const PRUNE_INTERVAL = 60_000;
const SWEEP_INTERVAL = 1_800_000;

let instance: Instance | undefined;
let assets: PromiseWithResolvers<Assets> | undefined;

function tell(message: ToSupervisor): void {
  self.postMessage(message);
}

function windowAssets(): Promise<Assets> {
  if (!assets) tell({ type: "need_assets" });
  return (assets ??= Promise.withResolvers()).promise;
}

/** Runs a chore at once and then at intervals. One that fails is tried again at the next. */
function repeat(interval: number, chore: () => void): void {
  setTimeout(() => repeat(interval, chore), interval);
  try {
    chore();
  } catch {
    // A full disk or a stray file must not end the server.
  }
}

/** Leaves when the data folder is no longer this server's, and mends a registry that was garbled. */
function upkeep({ store, registry }: Instance): void {
  if (!store.lock.intact()) return tell({ type: "exit", why: "evicted" });
  if (readRegistry(store.dir)?.token !== registry.token) writeRegistry(store.dir, registry);
}

function start({ dir, port: chosen, pid, version }: Extract<ToWorker, { type: "start" }>): Instance {
  const lock = Lock.try(pathIn(dir, "serverLock"));
  if (!lock) throw new Error(`Another Inbox is using ${dir}.`);
  const store = new Store(dir, lock);
  // No request is handled before this function returns, so `app` is there by then.
  const { port, notice } = listen({ chosen, last: readRegistry(dir)?.port }, (request) => app.fetch(request));
  // Whatever holds the old port could have read the browser's copy of the key.
  if (notice || !readKey(dir)) replaceKey(dir);
  const registry: Registry = {
    v: 1,
    pid,
    port,
    url: baseUrl(port),
    version,
    token: newSecret(),
    serverSession: crypto.randomUUID(),
    startedAt: new Date().toISOString(),
  };
  const started: Instance = { store, registry, notice, update: null, windows: 0, assets: windowAssets, tell };
  const app = createApp(started);
  writeRegistry(dir, registry);
  repeat(UPKEEP_INTERVAL, () => upkeep(started));
  repeat(PRUNE_INTERVAL, () => pruneWakes(store, Date.now()));
  repeat(SWEEP_INTERVAL, () => sweepBlobs(store));
  void announceMessages(started);
  return started;
}

self.addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  switch (data.type) {
    case "start":
      try {
        instance = start(data);
        return tell({ type: "ready" });
      } catch (error) {
        return tell({ type: "failed", message: messageOf(error) });
      }
    case "assets":
      if (data.assets) return assets?.resolve(data.assets);
      assets?.reject(
        new InboxError(
          "inbox_unavailable",
          "The window could not be built. inbox.log in the data folder says why.",
        ),
      );
      assets = undefined;
      return;
    case "update":
      if (instance) instance.update = data.update;
      instance?.store.watch.changed();
  }
});

// One failed request is no reason to drop every other.
self.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (instance) explain(instance, event.reason);
});
