/** A server that was started in another network cannot be called, so it is asked to stop through its data folder. */
import { readFields, remove, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { readRegistry } from "./registry.ts";

type Reason = "stop" | "restart";

export function requestStop(dir: string, why: Reason): void {
  replaceFile(
    pathIn(dir, "stopRequest"),
    JSON.stringify({ why, serverSession: readRegistry(dir)?.serverSession }),
  );
}

/** Reads and removes a request to stop. A request for an earlier run of the server is ignored. */
export function takeStopRequest(dir: string, serverSession: string): Reason | undefined {
  const request = readFields(pathIn(dir, "stopRequest"));
  if (request.serverSession !== serverSession) return undefined;
  remove(pathIn(dir, "stopRequest"));
  return request.why === "restart" ? "restart" : "stop";
}
