/** Gives a tool's result to the agent. It takes the same claims as a wake, since a restarted server forgets its holds. */
import type { Called, Handed } from "../../core/connection.ts";
import type { ToolResult } from "../../core/tools/call.ts";
import { CutOff } from "../../core/rpc/peer.ts";
import type { Connection } from "../connection.ts";
import { Claims } from "./claims.ts";

/** Gives a result to the agent, and says whether it has it. */
export type Receiver = (result: ToolResult) => Promise<boolean>;

export function release(connection: Connection, handed: Handed[]): void {
  for (const each of handed) void connection.report({ ...each, step: "release" });
}

/** The result may be old, since this process can be paused for any time. Only the claims say that its replies are still new. */
async function claimAll(claims: Claims, connection: Connection, taken: Handed[]): Promise<boolean> {
  try {
    return taken.every((each) => claims.take(each) === "pending");
  } catch {
    // This process cannot write to the data folder, as in a sandbox.
    claims[Symbol.dispose]();
    return await connection.request("spend", { attempts: taken }).catch((error) => {
      if (error instanceof CutOff) return false;
      throw error;
    });
  }
}

/** Returns the replies that this delivered, or undefined when another process has had one and the call must be made again. */
export async function handOver(
  dir: string,
  connection: Connection,
  { result, handed }: Called,
  receive: Receiver,
): Promise<Handed[] | undefined> {
  const taken = handed.filter((each) => each.taken);
  const claims = new Claims(dir);
  let received = false;
  try {
    if (!await claimAll(claims, connection, taken)) return undefined;
    // If we crash while writing the result, the reply should show as Not confirmed. `in_flight` would be wrong here: the
    // next courier would look for the reply among the user messages, and a tool's result is not one.
    claims.set(taken, "unconfirmed", { sync: false });
    try {
      received = await receive(result);
    } finally {
      claims.set(taken, received ? "delivered" : "pending", { sync: false });
    }
    return received ? handed : [];
  } finally {
    if (received) {
      const reports = handed.map((each) => connection.report({ ...each, step: "confirm" }));
      void Promise.all(reports).then(() => claims[Symbol.dispose]());
    } else {
      claims[Symbol.dispose]();
      release(connection, handed);
    }
  }
}
