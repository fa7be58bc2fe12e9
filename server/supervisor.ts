/** The main thread of a running Inbox. It does the few jobs that the Worker may not. */
import { openWindow } from "../client/open_window.ts";
import { linkTo } from "../core/attention/text.ts";
import type { Notification } from "../core/attention/wire.ts";
import { messageOf } from "../core/errors.ts";
import type { HostAbilities } from "../core/sessions/abilities.ts";
import type { Launcher } from "../core/sessions/terminals.ts";
import { VERSION } from "../core/version.ts";
import { loadAssets, moduleUrl } from "../system/program.ts";
import { readRegistry, writeRegistry } from "../store/registry.ts";
import { notifyDesktop } from "../system/desktop_notification.ts";
import { CommandRunner } from "./command_runner.ts";
import { writeLog } from "./log_file.ts";
import type { ExitReason, PageAssets, ToSupervisor, ToWorker } from "./protocol.ts";
import { restart } from "./restart.ts";
import { scopedWorker } from "./scope.ts";
import { answerCall } from "./starts/terminal_calls.ts";
import { TerminalRunner } from "./starts/terminal_runner.ts";
import { watchForUpdates } from "./update.ts";

const STOP_SIGNALS: Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGTERM"];

function exit(dir: string, why: ExitReason): never {
  if (why === "evicted") console.error(`inbox: ${dir} was removed, so the Inbox has stopped.`);
  else writeLog(dir, `exit: ${why}`);
  if (why === "deaf") console.error("inbox: The Inbox can take no more connections, so it has stopped.");
  try {
    const registry = readRegistry(dir);
    if (why === "stop" && registry?.pid === Deno.pid) writeRegistry(dir, { ...registry, stopped: true });
  } finally {
    Deno.exit(why === "stop" || why === "restart" ? 0 : 1);
  }
}

function notify(dir: string, url: string, { title, body, thread }: Notification): Promise<string | null> {
  async function onClick(): Promise<void> {
    const failure = await openWindow(dir, url, thread).catch(messageOf);
    if (failure) writeLog(dir, `failed to open the window: ${failure}`);
  }
  return notifyDesktop({ title, body, link: linkTo(url, thread), onClick });
}

/** Runs the server in this process, and resolves once it listens, or with false if another server has the data folder. */
export function supervise(
  folder: string,
  hosts: HostAbilities,
  launchers: Launcher[],
  port?: number,
): Promise<boolean> {
  const dir = Deno.realPathSync(folder);
  const { promise, resolve, reject } = Promise.withResolvers<boolean>();
  // Deno would listen there, whatever address it is given.
  Deno.env.delete("DENO_SERVE_ADDRESS");
  const worker = scopedWorker(moduleUrl("server/worker.ts"), dir);
  const send = (message: ToWorker, transfer: Transferable[] = []): void =>
    worker.postMessage(message, transfer);
  const answerTo = ({ id }: { id: number }) => (failure: string | null): void =>
    send({ type: "outlet_answer", id, failure });
  const commands = new CommandRunner(dir, send);
  const terminals = new TerminalRunner(dir, launchers);
  let ready = false;

  function fail(message: string): void {
    writeLog(dir, `failed to start: ${message}`);
    worker.terminate();
    reject(new Error(`The Inbox could not start: ${message}`));
  }

  async function sendAssets(group: PageAssets): Promise<void> {
    const assets = await loadAssets(group).catch((error) => {
      writeLog(dir, messageOf(error));
      return null;
    });
    send({ type: "assets", group, assets });
  }

  worker.onerror = (event) => {
    event.preventDefault();
    if (!ready) return fail(event.message);
    writeLog(dir, `crashed at ${event.filename}:${event.lineno}`);
    Deno.exit(1);
  };
  worker.onmessage = ({ data }: MessageEvent<ToSupervisor>) => {
    switch (data.type) {
      case "ready":
        ready = true;
        for (const signal of STOP_SIGNALS) Deno.addSignalListener(signal, () => exit(dir, "stop"));
        writeLog(dir, `started: version ${VERSION}, pid ${Deno.pid}`);
        void watchForUpdates((update) => send({ type: "update", update }));
        commands.followChanges();
        return resolve(true);
      case "taken":
        worker.terminate();
        return resolve(false);
      case "failed":
        return fail(data.message);
      case "need_assets":
        return sendAssets(data.group);
      case "exit":
        return exit(dir, data.why);
      case "restart":
        return restart(dir, worker);
      case "notify_desktop":
        return notify(dir, data.url, data).then(answerTo(data));
      case "run_notify_command":
        return commands.notify(data.text).then(answerTo(data));
      case "open_pipe":
        return commands.openPipe(data.id, data.name);
      case "close_pipe":
        return commands.closePipe(data.id);
      case "terminal_call":
        return answerCall(terminals, data).then(send);
      case "log":
        return writeLog(dir, data.text);
    }
  };
  send({ type: "start", dir, port, pid: Deno.pid, version: VERSION, hosts, commands: commands.facts });
  return promise;
}
