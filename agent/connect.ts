import { dial, dialOrStart } from "../client/dial.ts";
import { readRegistry } from "../store/registry.ts";
import { Connection } from "./connection.ts";

function unstoppedPid(dir: string): number | undefined {
  const registry = readRegistry(dir);
  return registry?.stopped ? undefined : registry?.pid;
}

/** A connection to the Inbox of a data folder. It is opened when first needed. */
export function connectionTo(dir: string): Connection {
  return new Connection({
    dial: () => dial(dir),
    dialOrStart: () => dialOrStart(dir),
    unstoppedPid: () => unstoppedPid(dir),
  });
}
