import { type Absent, busyError, inspect } from "../../client/find.ts";
import { isOutOfReach, outOfReach } from "../../client/loopback.ts";
import { asPerson, personKey } from "../../client/person.ts";
import { messageOf } from "../../core/errors.ts";
import { problemsOf } from "../../core/machines/text.ts";
import { waitingCount } from "../../core/states.ts";
import { count } from "../../core/text.ts";
import { hostStates } from "../../hosts/host_states.ts";
import { isOutdated, type Registry } from "../../store/registry.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, type Ending, EXIT, print, printJson } from "../command.ts";
import { hostLines } from "../host_changes.ts";
import { machineLine, readMachines } from "../print/machine_text.ts";
import { reportText } from "../print/report.ts";
import { readSessions } from "../print/session_text.ts";

async function whyNot(dir: string, { state, reason, registry }: Absent): Promise<string> {
  if (state === "busy") return (await isOutOfReach(dir) ? outOfReach() : busyError(dir)).message;
  if (registry?.stopped && reason !== "other_server") {
    return 'The Inbox is stopped, as you asked. Run "inbox" to start it.';
  }
  const { pid, port } = registry ?? {};
  const why = {
    never_started: "it has not run in this data folder",
    dead_pid: `its process (pid ${pid}) has ended`,
    other_server: `port ${port} now answers as another server`,
    no_answer: `pid ${pid} is alive, but no Inbox answers on port ${port}`,
  }[reason];
  return `The Inbox is stopped: ${why}. Run "inbox" to start it.`;
}

/** Why only the public facts of a running Inbox can be told. Asking for more would restart an outdated one. */
function whyNoMore(dir: string, registry: Registry): string | undefined {
  if (isOutdated(registry)) return 'It is an earlier release than this command. Run "inbox restart".';
  try {
    personKey(dir);
  } catch (error) {
    return messageOf(error);
  }
}

async function describe(
  dir: string,
): Promise<{ facts: { running: boolean }; lines: string[]; tally?: string[] }> {
  const found = await inspect(dir);
  if (found.state !== "running") {
    const message = await whyNot(dir, found);
    const facts = {
      running: false,
      state: found.state,
      reason: found.state === "busy" ? "busy" : found.reason,
      message,
    };
    return { facts, lines: [message] };
  }
  const { url, port, pid, version, serverSession, startedAt } = found.registry;
  const known = { running: true, state: found.state, url, port, pid, version, serverSession, startedAt };
  const running = `The Inbox is running at ${url} (version ${version}, pid ${pid}).`;
  const message = whyNoMore(dir, found.registry);
  if (message) return { facts: Object.assign(known, { message }), lines: [running, message] };
  const { sections, damaged, faults, update } = await asPerson(dir)("GET /threads", {
    query: { machines: true, order: "wait", limit: 1 },
  });
  const waiting = waitingCount(sections);
  const sessions = await readSessions(dir);
  const lacks = [...new Set(sessions.flatMap(({ name, lacks }) => lacks.map((lack) => `${name}: ${lack}`)))];
  const { machines, machines_problem } = await readMachines(dir);
  const notify = await asPerson(dir)("GET /notify");
  const facts = {
    ...known,
    waiting,
    update,
    damaged,
    faults,
    lacks,
    machines,
    machines_problem,
    notify,
  };
  const lines = [
    running,
    `Waiting on you: ${count(waiting, "thread")}`,
    ...lacks,
    ...machines.map(machineLine),
    ...problemsOf({ machines, machines_problem }),
    ...notify.failure ? [`The notify command failed: ${notify.failure}`] : [],
    ...(update ? [`Version ${update.version} is installed. Run "inbox restart" to use it.`] : []),
    ...faults.map((fault) => `Agents cannot be woken. ${fault}`),
    ...damaged.map(({ file, line }) => `Damaged and skipped: line ${line} of ${file}`),
  ];
  const tally = [
    `Waiting: ${waiting}. Live sessions: ${sessions.length}. Damaged lines: ${damaged.length}. Faults of wakes: ${faults.length}.`,
    `Machines: ${machines.map(({ state }) => state).join(", ") || "none"}.`,
  ];
  return { facts, lines, tally };
}

export async function run(args: Args): Promise<Ending> {
  const dir = dataDir();
  const [{ facts, lines, tally = [] }, hosts] = await Promise.all([describe(dir), hostStates()]);
  if (args.flag("json")) printJson({ ...facts, data_dir: dir, hosts });
  else if (args.flag("report")) print(reportText(dir, lines.slice(0, 1).concat(tally), hosts));
  else print([...lines, `Data folder: ${dir}`, "Agents:", ...hostLines(hosts)].join("\n"));
  return facts.running ? EXIT.ok : EXIT.failure;
}
