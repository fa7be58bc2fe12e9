/** The sessions of one shim as the person sees them. */
import type { TurnNews } from "../../core/connection.ts";
import { LIMITS } from "../../core/limits.ts";
import { startsAsWake } from "../../core/reply_text.ts";
import { WATCH_ONLY } from "../../core/sessions/control.ts";
import type { Control, SessionFacts, SessionReport } from "../../core/sessions/report.ts";
import { withinBody } from "../../core/sessions/within_body.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import { cut, oneLine } from "../../core/text.ts";
import { throttle } from "../../core/throttle.ts";
import type { Connection } from "../connection.ts";
import type { ControlledHost } from "../delivery/protocol.ts";
import { type HostProfile, isWatchOnly, TERMINAL_VARIABLE } from "../host_profile.ts";
import type { Workspaces } from "../workspace.ts";
import type {
  About,
  DialogOpened,
  SessionEvent,
  StepNews,
  TurnEnd,
  TurnStart,
  UsageNews,
} from "./protocol.ts";
import { ReportSender } from "./report_sender.ts";
import { beginTurn, newRecord, type SessionRecord, type ShownDialog, updateState } from "./session_record.ts";
import { isoTime, usageAfter } from "./usage.ts";

/** In milliseconds. A step after a pause is reported at once, and a quick run of them no more often than this. */
const BETWEEN_STEP_REPORTS = 200;

/**
 * How soon a session's branch is read again, in milliseconds. No host tells of a switch that is made in another terminal, and a
 * file watcher for each shim would use up the 128 that Linux gives a user. The wait doubles while nothing happens, so that idle
 * sessions cost little.
 */
const BRANCH_WAIT = { first: 2_000, longest: 60_000 };

interface LiveSessionsOptions {
  connection: Connection;
  workspaces: Workspaces;
  name: string;
  host?: HostProfile;
  /** Undefined while the shim does not follow its sessions. */
  controlled(): ControlledHost | undefined;
}

export class LiveSessions implements Disposable {
  readonly #sessions = new Map<string, SessionRecord>();
  readonly #isWatchOnly = isWatchOnly();
  readonly #sender: ReportSender;
  readonly #reportSoon = throttle<string>(BETWEEN_STEP_REPORTS, (sessions) => {
    for (const session of new Set(sessions)) if (this.has(session)) this.#sender.check(session);
  });
  #branchTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly options: LiveSessionsOptions) {
    this.#sender = new ReportSender(options.connection, (session) => this.#reportOf(session));
  }

  has(session: string): boolean {
    return this.#sessions.has(session);
  }

  get(session: string): SessionRecord | undefined {
    return this.#sessions.get(session);
  }

  controlsOf({ without }: SessionRecord): Control[] {
    const { host, controlled } = this.options;
    const all = controlled() && host?.abilities.controls || [];
    return all.filter((control) => !without.includes(control) && (control === "steps" || !this.#isWatchOnly));
  }

  /** Lists the session, if it is not yet. */
  about(session: string, { cwd, title, attended, steers, without, tmux, lacks }: About = {}): void {
    const record = this.#change(session, (record) => {
      const { told } = record;
      Object.assign(record, {
        firstCwd: record.firstCwd ?? cwd,
        cwd: cwd ?? record.cwd,
        without: without ?? record.without,
        tmux: tmux ?? record.tmux,
      });
      Object.assign(told, {
        attended: attended ?? told.attended,
        steers: steers ?? told.steers,
      });
      // A host may name a session after its first message, and the heading of a wake is no name.
      if (title !== undefined && !startsAsWake(title)) record.title = oneLine(title, 120) || null;
      if (lacks) told.lacks = [...new Set([...told.lacks, oneLine(lacks, 300)])].slice(0, LIMITS.lacks);
    });
    if (record.heldStart) this.#storeStart(session, record, record.heldStart);
  }

  /** A host may tell its usage after every request to its model, so this is reported as a step is. */
  usage(session: string, news: UsageNews): void {
    const { told } = this.get(session) ?? {};
    if (told) told.usage = usageAfter(told.usage, news);
    this.#reportSoon(session);
  }

  step(session: string, step: StepNews): void {
    this.get(session)?.steps.set(step);
    this.#reportSoon(session);
  }

  /** Only `start` and typing list a session, since a host also tells of its subagents' turns. */
  hear(session: string, event: SessionEvent): void {
    if (event === "end" || event === "quit") {
      if (event === "quit" && this.#sessions.get(session)?.told.attended) {
        this.#store(session, { kind: "quit" });
      }
      this.#sessions.delete(session);
      return this.#sender.forget(session);
    }
    if (event !== "start" && !this.has(session)) return;
    this.#change(session, (record) => {
      if (event !== "start") record.isBusy = event === "busy";
      updateState(record);
    });
  }

  startTurn(session: string, { id, typed, isRepeat }: TurnStart): void {
    if (typed === undefined && !this.has(session)) return;
    const record = this.#change(session, (record) => {
      beginTurn(record, id);
      Object.assign(record.told, { inTurn: true, lastWords: null, lastEndId: null });
      if (typed !== undefined && !isRepeat) record.told.typedAt = new Date().toISOString();
      updateState(record);
    });
    this.#storeStart(session, record, { kind: "start", id, typed: typed && withinBody(typed) });
  }

  endTurn(session: string, { words, error, resetsAt, continues = false, ...end }: TurnEnd): void {
    if (!this.has(session)) return;
    const record = this.#change(session, (record) => {
      Object.assign(record, { continues, turn: undefined, heldStart: undefined });
      record.told.inTurn = continues;
      record.steps.failRunning();
      const lastWords = (words.trim() || error || "").slice(-LIMITS.lastWords).toWellFormed();
      if (lastWords) Object.assign(record.told, { lastWords, lastEndId: end.id });
      updateState(record);
    });
    if (!record.told.attended && !record.isStartStored) return;
    record.isStartStored = continues;
    this.#store(session, {
      ...end,
      kind: "end",
      words: withinBody(words),
      error: error && cut(error, LIMITS.turnError),
      resetsAt: isoTime(resetsAt),
      continues,
    });
  }

  open({ session, key, ...dialog }: DialogOpened): void {
    this.#change(session, ({ dialogs, turn }) => {
      if (dialogs.has(key)) return;
      const at = new Date().toISOString();
      turn?.times.add(at);
      const content = withinLimits(dialog);
      const onlyShown = content.onlyShown ?? (this.#isWatchOnly ? WATCH_ONLY : undefined);
      dialogs.set(key, {
        content,
        kind: content.kind,
        onlyShown: onlyShown && oneLine(onlyShown, LIMITS.name),
        began: performance.now(),
        id: crypto.randomUUID(),
        at,
      });
    });
  }

  close(key: string): void {
    this.changeDialog(key, (dialogs) => dialogs.delete(key));
  }

  /** Finds a dialog by its id, and gives it with the host's key for it. */
  findDialog(id: string): [string, ShownDialog] | undefined {
    return this.#sessions.values().flatMap(({ dialogs }) => dialogs).find(([, each]) => each.id === id);
  }

  changeDialog(key: string, change: (dialogs: SessionRecord["dialogs"]) => unknown): void {
    for (const [session, { dialogs }] of this.#sessions) {
      if (dialogs.has(key)) this.#change(session, () => change(dialogs));
    }
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#branchTimer);
  }

  #checkBranchesIn(wait: number): void {
    clearTimeout(this.#branchTimer);
    this.#branchTimer = setTimeout(() => {
      this.#sender.checkAll();
      this.#checkBranchesIn(Math.min(wait * 2, BRANCH_WAIT.longest));
    }, wait);
  }

  #storeStart(session: string, record: SessionRecord, start: TurnNews["event"]): void {
    const { attended } = record.told;
    record.heldStart = attended ? undefined : start;
    record.isStartStored ||= attended;
    if (attended) this.#store(session, start);
  }

  #store(session: string, event: TurnNews["event"]): void {
    this.options.connection.store({ facts: this.#factsOf(session), event });
  }

  #change(session: string, change: (record: SessionRecord) => unknown): SessionRecord {
    const { connection, workspaces } = this.options;
    const record = this.#sessions.getOrInsertComputed(session, () => newRecord(workspaces.startFolder));
    change(record);
    connection.joinWithoutWakes(session);
    this.#sender.check(session);
    this.#checkBranchesIn(BRANCH_WAIT.first);
    return record;
  }

  #factsOf(session: string): SessionFacts {
    const { workspaces, name, host } = this.options;
    const { cwd, firstCwd = cwd, title } = this.#sessions.get(session)!;
    return {
      ...workspaces.of(cwd),
      session,
      name: oneLine(name, 120),
      host: host?.id ?? null,
      title,
      startFolder: firstCwd,
    };
  }

  #reportOf(session: string): SessionReport {
    const record = this.#sessions.get(session)!;
    const { told, cwd, tmux, turn, steps, dialogs } = record;
    return {
      ...this.#factsOf(session),
      ...told,
      turnSince: turn?.since ?? null,
      can: this.controlsOf(record),
      isWatchOnly: this.#isWatchOnly && this.options.controlled() !== undefined,
      step: steps.current,
      stepsCursor: steps.cursor,
      folder: cwd,
      hasPane: tmux !== undefined,
      terminal: Deno.env.get(TERMINAL_VARIABLE)?.slice(0, LIMITS.name),
      // Those past the limit show as earlier ones close.
      dialogs: [...dialogs.values().take(LIMITS.dialogs)].map(({ content: _, ...named }) => named),
    };
  }
}
