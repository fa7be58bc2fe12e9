/** The server's entry. It runs in a Worker that can use the data folder and 127.0.0.1, and nothing else. */
import type { Hono } from "hono";
import { InboxError, messageOf } from "../core/errors.ts";
import type { Notice } from "../core/wire.ts";
import { pathIn } from "../store/data_dir.ts";
import { Lock } from "../system/lock.ts";
import { baseUrl, isOfVersion01, readRegistry, type Registry, writeRegistry } from "../store/registry.ts";
import { migrateKeys } from "../store/migrate_keys.ts";
import { type Identity, newIdentity, newSecret } from "../store/secrets.ts";
import { followStart } from "../inbox/conversations/follow.ts";
import { adoptPending } from "../inbox/delivery/adopt_pending.ts";
import { followDepartures } from "../inbox/delivery/take_over.ts";
import { Inbox } from "../inbox/inbox.ts";
import { Starts } from "../inbox/starts/starts.ts";
import { Writer } from "../store/writer.ts";
import { followFarWaits } from "./notices/far_waits.ts";
import { Notifier } from "./notices/notifier.ts";
import { Outlets } from "./notices/outlets.ts";
import { followOwnWaits } from "./notices/own_waits.ts";
import { portsOf } from "./notices/ports.ts";
import { appAt } from "./app.ts";
import { Access } from "./access/access.ts";
import { Machines } from "./machines/machines.ts";
import { Pipes } from "./machines/pipes.ts";
import { acceptConnections } from "./connection_listener.ts";
import { explain, type Instance } from "./instance.ts";
import { listen } from "./listen.ts";
import type { Assets, CommandFacts, PageAssets, ToSupervisor, ToWorker } from "./protocol.ts";
import { TerminalCalls } from "./starts/terminal_calls.ts";
import { startUpkeep } from "./upkeep.ts";

let instance: Instance | undefined;
const assets = new Map<PageAssets, PromiseWithResolvers<Assets>>();
const outlets = new Outlets(tell);
const pipes = new Pipes(tell);
const terminalCalls = new TerminalCalls(tell);

function tell(message: ToSupervisor): void {
  self.postMessage(message);
}

function pageAssets(group: PageAssets): Promise<Assets> {
  if (!assets.has(group)) tell({ type: "need_assets", group });
  return assets.getOrInsert(group, Promise.withResolvers()).promise;
}

function followCommands({ machines, notifier, inbox }: Instance, facts: CommandFacts): void {
  machines.set(facts);
  notifier.setCommand(facts.notifyAfter);
  inbox.watch.changed();
}

function showNotice(notice: Notice): void {
  instance!.notice = notice;
  instance!.inbox.log(notice.message);
  instance!.inbox.watch.changed();
}

function start(
  { dir, port: chosen, pid, version, hosts, commands }: Extract<ToWorker, { type: "start" }>,
  lock: Lock,
  identity: Identity,
): void {
  const inbox = new Inbox(new Writer(dir, lock), (text) => tell({ type: "log", text }), hosts);
  const last = readRegistry(dir);
  if (last && isOfVersion01(last)) adoptPending(inbox);
  migrateKeys(dir);
  const access = new Access(inbox, (request) => deviceApp.fetch(request), showNotice);
  // No request is handled before this function returns, so `app` is there by then.
  const { port, notice, server } = listen(
    // Whatever holds the old port could have read the browsers' keys, and with one of those have paired a device.
    { chosen, last: last?.port, onLastTaken: () => access.revokeAll() },
    (request) => app.fetch(request),
  );
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const registry: Registry = {
    v: 1,
    pid,
    port,
    url: baseUrl(port),
    version,
    token: newSecret(),
    serverSession: crypto.randomUUID(),
    startedAt: new Date().toISOString(),
    connectionPort: listener.addr.port,
    publicKey: identity.publicKey,
  };
  const { serverSession } = registry;
  const started: Instance = instance = {
    inbox,
    registry,
    identity,
    notice,
    update: null,
    machines: new Machines(inbox.watch, inbox.live.list, {
      serverSession,
      hosts,
      openPipe: (name) => pipes.open(name),
    }),
    starts: new Starts(inbox, terminalCalls.terminals),
    access,
    notifier: new Notifier(portsOf(dir, outlets, () => started)),
    assets: pageAssets,
    tell,
  };
  const [app, deviceApp]: [Hono, Hono] = [appAt("main", started), appAt("devices", started)];
  writeRegistry(dir, registry);
  void acceptConnections(listener, started);
  startUpkeep(started);
  followDepartures(inbox);
  followStart(inbox);
  // Deno stops listening for good when it runs out of file descriptors. After an exit, the next call starts anew.
  void server.finished.catch((error) => inbox.log(messageOf(error))).then(() =>
    tell({ type: "exit", why: "deaf" })
  );
  // The first look reads every unseen thread, which the start need not wait for.
  setTimeout(() => followOwnWaits(started));
  void followFarWaits(started);
  followCommands(started, commands);
}

self.addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  switch (data.type) {
    case "start":
      try {
        const identity = await newIdentity();
        const lock = Lock.try(pathIn(data.dir, "serverLock"));
        if (!lock) return tell({ type: "taken" });
        start(data, lock, identity);
        return tell({ type: "ready" });
      } catch (error) {
        return tell({ type: "failed", message: messageOf(error) });
      }
    case "assets":
      if (data.assets) return assets.get(data.group)?.resolve(data.assets);
      assets.get(data.group)?.reject(
        new InboxError(
          "inbox_unavailable",
          "The window could not be built. inbox.log in the data folder says why.",
        ),
      );
      assets.delete(data.group);
      return;
    case "commands":
      return followCommands(instance!, data.facts);
    case "pipe":
    case "pipe_ended":
      return pipes.hear(data);
    case "terminal_answer":
      return terminalCalls.hear(data);
    case "outlet_answer":
      return outlets.hear(data);
    case "update":
      if (instance) instance.update = data.update;
      instance?.inbox.watch.changed();
  }
});

// One failed request is no reason to drop every other.
self.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (instance) explain(instance, event.reason);
});
