/** One try at one wake: claim it, recover from an earlier claimer's crash, hand it over, and report. */
import type { DeliveryState } from "../../core/wire.ts";
import { type Attempt, Claim } from "../../store/claim.ts";
import type { Lease } from "../../store/lease.ts";
import type { PutOutcome, SessionWake, WakeHost } from "./protocol.ts";

/** What a delivery needs of the Inbox. */
export interface DeliveryRecord {
  isDue(attempt: Attempt): Promise<boolean>;
  /** Resolves once the state is on the Inbox's disk. */
  report(session: string, replyId: string, state: DeliveryState): Promise<void>;
}

export interface Route {
  dir: string;
  lease: Lease;
  record: DeliveryRecord;
  host: WakeHost;
  isIdle(): boolean;
}

/** `passed`: it is not this shim's to deliver just now. `claimed`: another shim is at it. */
export type Outcome = Exclude<PutOutcome, "delivered" | "queued"> | "reported" | "passed" | "claimed";

export async function deliver(
  { dir, lease, record, host, isIdle }: Route,
  wake: SessionWake,
): Promise<Outcome> {
  if (!isIdle() || !lease.renew()) return "passed";
  const { session, reply_id, attempt } = wake;
  using claim = Claim.try(dir, wake);
  if (!claim) return "claimed";
  if (!await record.isDue({ session, reply_id, attempt })) return "passed";

  let { stage } = claim;
  if (stage === "handed") {
    const found = await host.find(wake);
    stage = found ? "delivered" : found === false ? "" : "unconfirmed";
  }
  if (!stage) {
    if (!isIdle()) return "passed";
    claim.stage = "handed";
    const outcome = await host.put(wake);
    if (outcome === "busy" || outcome === "dropped") {
      claim.stage = "";
      return outcome;
    }
    // A host that is still running may yet take the text, so it is not put in again.
    stage = outcome ?? (await host.find(wake) ? "delivered" : "unconfirmed");
  }
  claim.stage = stage;
  await record.report(session, reply_id, stage);
  return "reported";
}
