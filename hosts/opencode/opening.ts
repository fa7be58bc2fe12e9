/**
 * OpenCode's terminal has no session until something is typed into it, and tells no plugin of one that it resumes. So a new
 * session is made first, the plugin is told which one it is, and the terminal resumes it.
 */
import { InboxError } from "../../core/errors.ts";
import type { Opening } from "../../core/sessions/terminals.ts";
import { isBefore } from "../../core/version.ts";
import type { Host } from "../host.ts";
import { checkVersion } from "../host_version.ts";
import { OPENED } from "./opened.ts";

/** `script` is constant, and gets `values` as its arguments. */
function before(command: string[], script: string, ...values: string[]): string[] {
  return ["/bin/sh", "-c", `${script} && shift ${values.length} && exec "$@"`, "sh", ...values, ...command];
}

function importing(command: string[], id: string, directory: string, version: string): string[] {
  const now = new Date();
  // OpenCode has a model name the session only while it has a title of this form.
  const title = `New session - ${now.toISOString()}`;
  const time = { created: now.getTime(), updated: now.getTime() };
  const info = { id, slug: id, projectID: "global", directory, title, version, time };
  return before(
    command,
    'printf %s "$1" | opencode import /dev/stdin',
    JSON.stringify({ info, messages: [] }),
  );
}

function posting(command: string[], path: string, body: object): string[] {
  return before(command, 'opencode api post "$1" -d "$2"', path, JSON.stringify(body));
}

export async function opening(host: Host, usual: Opening, directory: string): Promise<Opening> {
  const { version, problem = "It is not on the PATH that the Inbox was started with." } = await checkVersion(
    host,
  );
  if (!version) throw new InboxError("not_supported", `Inbox cannot tell OpenCode's version. ${problem}`);
  const session = usual.session ?? `ses_${crypto.randomUUID().replaceAll("-", "")}`;
  const resume = [...host.abilities.resume!, session];
  if (isBefore(version, "2.0.0")) {
    const command = usual.session ? resume : importing(resume, session, directory, version);
    return { command, env: { ...usual.env, [OPENED.variable]: session }, session };
  }
  const call = `/api/rpc/${OPENED.rpc}/opened?location[directory]=${encodeURIComponent(directory)}`;
  const told = posting(resume, call, { input: session });
  const command = usual.session
    ? told
    : posting(told, "/api/session", { id: session, location: { directory } });
  // It gets no variable, since the service that it starts would keep that for every later terminal.
  return { command, env: {}, session };
}
