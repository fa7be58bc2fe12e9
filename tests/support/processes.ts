// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A process that a test knows only by its id. */
import { isAlive } from "../../client/find.ts";
import { read } from "./files.ts";

/** Ends one of the test's own processes, which may have ended already. */
export function end(pid, signal = "SIGKILL") {
  if (isAlive(pid)) Deno.kill(pid, signal);
}

/** A figure of /proc/PID/status, such as VmRSS, in MiB. */
export function memoryOf(pid, field = "VmRSS") {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(`/proc/${pid}/status`))[1]) / 1024;
}

/** Nanoseconds on a core, over all the threads of a process. */
export function cpuOf(pid) {
  return [...Deno.readDirSync(`/proc/${pid}/task`)]
    .reduce((sum, { name }) => sum + Number(read(`/proc/${pid}/task/${name}/schedstat`).split(" ")[0]), 0);
}
