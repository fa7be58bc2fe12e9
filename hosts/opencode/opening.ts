/** Left to itself, OpenCode's terminal has no session until something is typed into it. */
import { InboxError } from "../../core/errors.ts";
import type { Opening } from "../../core/sessions/terminals.ts";
import { isBefore } from "../../core/version.ts";
import type { Host } from "../host.ts";
import { checkVersion } from "../host_version.ts";
import { RESUMED_VARIABLE } from "./resumed_variable.ts";

export async function opening(host: Host, usual: Opening): Promise<Opening> {
  const { version, problem = "It is not on the PATH that the Inbox was started with." } = await checkVersion(
    host,
  );
  if (!version) throw new InboxError("not_supported", `Inbox cannot tell OpenCode's version. ${problem}`);
  // Version 1's plugin makes or lists the session itself, in version_1_opening.ts.
  if (isBefore(version, "2.0.0")) {
    return { ...usual, env: { ...usual.env, [RESUMED_VARIABLE]: usual.session ?? "" } };
  }
  // Version 2 makes a session that it does not have. It gets no variable, since its service would keep that for every later terminal.
  const session = usual.session ?? `ses_${crypto.randomUUID().replaceAll("-", "")}`;
  return { args: ["-s", session], env: {}, session };
}
