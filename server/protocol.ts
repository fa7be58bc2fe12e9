/** What the supervisor and its Worker say to each other. No command line and no path goes up. */
import type { HostAbilities } from "../core/sessions/abilities.ts";
import type { Update } from "../core/wire.ts";

export type Assets = Record<string, string>;

/**
 * `stop` is on purpose, and after any other a caller may start the next server. `evicted`: the data folder
 * was removed. `deaf`: the listener has ended.
 */
export type ExitReason = "stop" | "restart" | "evicted" | "deaf";

export type PageAssets = "window" | "diagrams";

export type ToWorker =
  | {
    type: "start";
    dir: string;
    port: number | undefined;
    pid: number;
    version: string;
    hosts: HostAbilities;
  }
  | { type: "assets"; group: PageAssets; assets: Assets | null }
  | { type: "update"; update: Update | null };

export type ToSupervisor =
  | { type: "ready" }
  /** Another server holds the data folder. */
  | { type: "taken" }
  | { type: "failed"; message: string }
  | { type: "need_assets"; group: PageAssets }
  | { type: "exit"; why: ExitReason }
  | { type: "restart" }
  | { type: "notify"; title: string; body: string }
  | { type: "log"; text: string };
