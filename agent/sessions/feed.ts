/** How a host without an adapter tells its shim what an adapter would. */
import type { SessionEvent, WakeHost } from "../delivery/protocol.ts";
import type { About, DialogOpened } from "./protocol.ts";

/** An MCP resource that is not listed. Its text is the shim's process id, by which a shim finds its own session. */
export const PROCESS_RESOURCE = "inbox:process";

export interface SessionFeed {
  hear(session: string, event: SessionEvent): void;
  about(session: string, about: About): void;
  open(dialog: DialogOpened): void;
  close(key: string): void;
  log(text: string): void;
  /** Aborts when the shim ends. */
  ended: AbortSignal;
}

/** What came of an attempt to follow the shim's session. One field is set. */
export interface Following {
  /** It is followed, and this takes its wakes and answers. */
  host?: WakeHost;
  /** The shim is a subagent's, and another process follows its session. */
  elsewhere?: boolean;
  /** It is not followed, and this sentence says what that costs. */
  lacks?: string;
}
