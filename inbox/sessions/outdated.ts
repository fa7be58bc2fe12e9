/** Shims of an earlier version are turned away at every door. This tells the person so. */
import { InboxError } from "../../core/errors.ts";
import type { Presence } from "./presence.ts";

const FAULT =
  'An agent still runs an earlier version of Inbox. Run "inbox connect", then restart each agent that was open before the upgrade. Their replies are kept until then.';

/** Such shims cannot say which sessions they have, so one made-up session carries the fault for all of them. */
const SESSION = "outdated shims";
/** In milliseconds. A shim that is turned away tries again each second, so after this long it has ended. */
const SILENCE = 5_000;

/** Notes that such a shim has called, and returns the refusal for it. */
export function turnAway(presence: Presence): InboxError {
  if (!presence.faultOf(SESSION)) {
    const caller = {};
    presence.join(SESSION, caller, { wakes: false, fault: FAULT });
    presence.part(SESSION, caller, SILENCE);
  }
  presence.linger(SESSION, SILENCE);
  return new InboxError("inbox_unavailable", `Tell the person: ${FAULT}`);
}
