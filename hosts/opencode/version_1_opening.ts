/** OpenCode 1 tells a plugin of no session until something is typed, and nobody types into a terminal that Inbox has opened. */
import process from "node:process";
import { RESUMED_VARIABLE } from "./resumed_variable.ts";
import type { Sessions } from "./sessions.ts";
import type { Http } from "./version_1_dialogs.ts";

/** Lists the session that Inbox has resumed, or makes a new one and has the terminal show it. */
export async function openForInbox(sessions: Sessions, http: Http): Promise<void> {
  const resumed = process.env[RESUMED_VARIABLE];
  // A reload of the plugin must not open another, and neither must an OpenCode that this one runs.
  delete process.env[RESUMED_VARIABLE];
  if (resumed === undefined) return;
  if (resumed) return await sessions.opened(resumed);
  const { data } = await http.post({ url: "/session", body: {} }) as { data: { id: string } };
  await http.post({ url: "/tui/select-session", body: { sessionID: data.id } });
}
