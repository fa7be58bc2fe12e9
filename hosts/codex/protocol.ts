/** What Inbox says to any server of Codex, be that its daemon or one that was started for a single request. */
import type { SessionWake } from "../../agent/delivery/protocol.ts";
import { VERSION } from "../../system/program.ts";

export const CLIENT_INFO = { name: "inbox", version: VERSION };

/** Starts the client id of each reply, which tells it from what the person typed. */
export const OURS = "inbox-";

export function clientIdOf({ reply_id, attempt }: SessionWake): string {
  return `${OURS}${reply_id}-${attempt}`;
}

export function inputOf(text: string): object[] {
  return [{ type: "text", text }];
}
