import { dial, dialOrStart } from "../client/dial.ts";
import { Connection } from "./connection.ts";

/** A connection to the Inbox of a data folder. It is opened when first needed. */
export function connectionTo(dir: string): Connection {
  return new Connection({ dial: () => dial(dir), dialOrStart: () => dialOrStart(dir) });
}
