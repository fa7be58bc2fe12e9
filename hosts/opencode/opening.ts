/** OpenCode's terminal has no session until something is typed into it. So a new one is made first, and the terminal resumes it. */
import { InboxError } from "../../core/errors.ts";
import type { Opening } from "../../core/sessions/terminals.ts";
import { isBefore } from "../../core/version.ts";
import type { Host } from "../host.ts";
import { checkVersion } from "../host_version.ts";
import { OPENED_VARIABLE } from "./opened_variable.ts";

/** `make` is a constant script, which gets the description of the session as `$1`. */
function makeThenResume(make: string, description: object, session: string): string[] {
  return ["/bin/sh", "-c", `${make} && exec opencode -s "$2"`, "sh", JSON.stringify(description), session];
}

function version1(id: string, directory: string, version: string): string[] {
  const now = new Date();
  // OpenCode has a model name the session only while it has a title of this form.
  const title = `New session - ${now.toISOString()}`;
  const time = { created: now.getTime(), updated: now.getTime() };
  const info = { id, slug: id, projectID: "global", directory, title, version, time };
  return makeThenResume('printf %s "$1" | opencode import /dev/stdin', { info, messages: [] }, id);
}

function version2(id: string, directory: string): string[] {
  return makeThenResume('opencode api post /api/session -d "$1"', { id, location: { directory } }, id);
}

export async function opening(host: Host, usual: Opening, cwd: string): Promise<Opening> {
  const { version, problem = "It is not on the PATH that the Inbox was started with." } = await checkVersion(
    host,
  );
  if (!version) throw new InboxError("not_supported", `Inbox cannot tell OpenCode's version. ${problem}`);
  const session = usual.session ?? `ses_${crypto.randomUUID().replaceAll("-", "")}`;
  if (isBefore(version, "2.0.0")) {
    const env = { ...usual.env, [OPENED_VARIABLE]: session };
    return { command: usual.session ? usual.command : version1(session, cwd, version), env, session };
  }
  // It gets no variable, since the service that it starts would keep that for every later terminal.
  return { command: usual.session ? usual.command : version2(session, cwd), env: {}, session };
}
