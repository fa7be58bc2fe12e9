/** The messages between the supervisor and its Worker. The Worker never sees a command line, and never sends one. */
import type { Notification } from "../core/attention/wire.ts";
import type { ErrorBody } from "../core/errors.ts";
import type { HostAbilities } from "../core/sessions/abilities.ts";
import type { Terminals } from "../core/sessions/terminals.ts";
import type { Update } from "../core/wire.ts";

export type Assets = Record<string, string>;

/**
 * Why the server exits. `stop`: the person stopped it, so a call that was cut off does not start it again. `evicted`:
 * the data folder was removed. `deaf`: the listener has ended.
 */
export type ExitReason = "stop" | "restart" | "evicted" | "deaf";

export type PageAssets = "window" | "diagrams";

/** What the Worker knows of the person's commands. */
export interface CommandFacts {
  /** A machine's stamp changes with its command. */
  machines: { name: string; stamp: string }[];
  /** In seconds. Null without a notify command. */
  notifyAfter: number | null;
  /** Why their file cannot be read. */
  problem: string | null;
}

export interface TerminalCall {
  type: "terminal_call";
  id: number;
  method: keyof Terminals;
  given: unknown;
}

export interface TerminalAnswer {
  type: "terminal_answer";
  id: number;
  result?: unknown;
  error?: ErrorBody;
}

/** `url` is the address of this machine's window. */
export type OutletCall =
  | { type: "notify_desktop"; url: string } & Notification
  | { type: "run_notify_command"; text: string };

export interface OutletAnswer {
  type: "outlet_answer";
  id: number;
  failure: string | null;
}

export type ToWorker =
  | {
    type: "start";
    dir: string;
    port: number | undefined;
    pid: number;
    version: string;
    hosts: HostAbilities;
    commands: CommandFacts;
  }
  | { type: "commands"; facts: CommandFacts }
  | { type: "pipe"; id: number; readable: ReadableStream<Uint8Array>; writable: WritableStream<Uint8Array> }
  | { type: "pipe_ended"; id: number; reason: string }
  | OutletAnswer
  | { type: "assets"; group: PageAssets; assets: Assets | null }
  | TerminalAnswer
  | { type: "update"; update: Update | null };

export type ToSupervisor =
  | { type: "ready" }
  /** Another server holds the data folder. */
  | { type: "taken" }
  | { type: "failed"; message: string }
  | { type: "need_assets"; group: PageAssets }
  | { type: "exit"; why: ExitReason }
  | { type: "restart" }
  | OutletCall & { id: number }
  | { type: "open_pipe"; id: number; name: string }
  | { type: "close_pipe"; id: number }
  | TerminalCall
  | { type: "log"; text: string };
