/** How a host without an adapter tells its shim what an adapter would. */
import type { ControlledHost } from "../delivery/protocol.ts";
import type {
  About,
  DialogOpened,
  SessionEvent,
  StepNews,
  TurnEnd,
  TurnStart,
  UsageNews,
} from "./protocol.ts";

/** An MCP resource that is not listed. Its text is the shim's process id, by which a shim finds its own session. */
export const PROCESS_RESOURCE = "inbox:process";

export interface SessionFeed {
  hear(session: string, event: SessionEvent): void;
  about(session: string, about: About): void;
  usage(session: string, usage: UsageNews): void;
  startTurn(session: string, start: TurnStart): void;
  endTurn(session: string, end: TurnEnd): void;
  step(session: string, step: StepNews): void;
  open(dialog: DialogOpened): void;
  close(key: string): void;
  log(text: string): void;
  /** Aborts when the shim ends. */
  ended: AbortSignal;
}

/** The outcome of trying to follow the shim's session. Exactly one field is set. */
export interface Following {
  /** The session is followed, and this host takes its wakes and all else that the person sends it. */
  host?: ControlledHost;
  /** The shim is a subagent's, and another process follows its session. */
  elsewhere?: boolean;
  /** The session is not followed. This sentence tells the person what they miss by that. */
  lacks?: string;
}
