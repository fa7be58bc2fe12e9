/** The one record of a live session. The server's and each window's are copies of it. */
import type { TurnNews } from "../../core/connection.ts";
import type { Control, Dialog, OpenDialog, SessionReport } from "../../core/sessions/report.ts";
import type { About } from "./protocol.ts";
import { TurnSteps } from "./turn_steps.ts";
import { NO_USAGE } from "./usage.ts";

export interface ShownDialog extends OpenDialog {
  content: Dialog;
}

export interface SessionRecord {
  /** These go into its report as they are. */
  told: Pick<
    SessionReport,
    | "attended"
    | "inTurn"
    | "state"
    | "since"
    | "began"
    | "lastWords"
    | "lastEndId"
    | "typedAt"
    | "steers"
    | "lacks"
    | "usage"
  >;
  title: string | null;
  /** The first folder that its host named, and the last. */
  firstCwd?: string;
  cwd: string;
  /** Its host has said `busy`, and not yet `idle`. */
  isBusy: boolean;
  /** Its last turn left background work running. */
  continues: boolean;
  /** The running turn: the host's id for its last start, when it began, and each `since` that the person can have seen during it. */
  turn?: { id: string; since: string; times: Set<string> };
  steps: TurnSteps;
  /** Whether the start of the running turn was stored. Its end then is too, also if the person has left its terminal. */
  isStartStored: boolean;
  /** The start of a running turn, while the host has yet to say that the session is attended. */
  heldStart?: TurnNews["event"];
  tmux?: About["tmux"];
  without: Control[];
  /** By the host's key. */
  dialogs: Map<string, ShownDialog>;
}

function now(): Pick<SessionReport, "since" | "began"> {
  return { since: new Date().toISOString(), began: performance.now() };
}

export function newRecord(cwd: string): SessionRecord {
  return {
    told: {
      ...now(),
      attended: false,
      inTurn: false,
      state: "unknown",
      lastWords: null,
      lastEndId: null,
      typedAt: null,
      steers: false,
      lacks: [],
      usage: NO_USAGE,
    },
    title: null,
    cwd,
    isBusy: false,
    continues: false,
    steps: new TurnSteps(),
    isStartStored: false,
    without: [],
    dialogs: new Map(),
  };
}

export function updateState({ told, turn, isBusy, continues }: SessionRecord): void {
  const state = isBusy || continues ? "working" : "idle";
  if (state !== told.state) Object.assign(told, { state }, now());
  turn?.times.add(told.since);
}

/** A turn that follows another with no pause gets a `since` of its own, so that a Stop for the first cannot hit it. */
export function beginTurn(record: SessionRecord, id: string): void {
  if (!record.turn) Object.assign(record, { steps: new TurnSteps(), told: { ...record.told, ...now() } });
  record.turn = { since: record.told.since, times: new Set([record.told.since]), ...record.turn, id };
}
