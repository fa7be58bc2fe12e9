/** What the supervisor and its Worker say to each other. No command line and no path goes up. */
import type { Update } from "../core/wire.ts";

export type Assets = Record<string, string>;

export type ToWorker =
  | { type: "start"; dir: string; port: number | undefined; pid: number; version: string }
  | { type: "assets"; assets: Assets | null }
  | { type: "update"; update: Update | null };

export type ToSupervisor =
  | { type: "ready" }
  | { type: "failed"; message: string }
  | { type: "need_assets" }
  /** `stop` is on purpose; after `restart` and `evicted`, callers may start the next server. */
  | { type: "exit"; why: "stop" | "restart" | "evicted" }
  | { type: "restart" }
  | { type: "notify"; title: string; body: string }
  | { type: "log"; text: string };
