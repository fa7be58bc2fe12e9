/** What the connected processes say of their sessions. It is kept in memory alone, and goes with each connection. */
import { basename } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { type HostAbilities, resumeCommand } from "../../core/sessions/abilities.ts";
import { oldestFirst, type OtherClock } from "../../core/sessions/clock.ts";
import { cardOf, promptSummary } from "../../core/sessions/prompt.ts";
import type { Dialog, SessionReport, ShimMethods } from "../../core/sessions/report.ts";
import { SessionList } from "../../core/sessions/session_list.ts";
import type { PromptCard, PromptSummary, SessionSummary } from "../../core/sessions/wire.ts";
import type { Watch } from "../../core/watch.ts";
import { sessionIdOf, shortHash } from "../../store/ids.ts";
import type { Standing } from "../conversations/standing.ts";
import type { Presence } from "./presence.ts";

/** One connected process. */
export interface Reporter {
  clock: OtherClock;
  hasJoined(session: string): boolean;
  /** Null once it has closed. */
  fetchDialog(id: string): Promise<Dialog | null>;
  request<Method extends keyof ShimMethods>(
    method: Method,
    params: ShimMethods[Method][0],
    timeout?: number,
  ): Promise<ShimMethods[Method][1]>;
}

export interface OpenPrompt {
  reporter: Reporter;
  summary: PromptSummary;
  card: PromptCard;
}

/** A session as one process last described it, timed by this process's clock. */
export interface Reported extends Omit<SessionReport, "dialogs"> {
  reporter: Reporter;
  prompts: OpenPrompt[];
  /** The last seq when `typedAt` changed. Undefined if that was before this process connected. */
  typedAfter?: number;
}

/** The watch's topic for every change here. */
export const LIVE_SESSIONS = "live sessions";

export class ReportedSessions {
  /** The sessions as the person sees them. A change to one of them computes only that one again. */
  readonly list: SessionList = new SessionList();
  /** Grows when something changes that a thread shows of its session. */
  threadsVersion = 0;
  /** The sessions that have an open prompt. */
  readonly blocked: Set<string> = new Set();
  readonly #reports = new Map<string, Map<Reporter, Reported>>();

  constructor(
    readonly watch: Watch,
    readonly presence: Presence,
    readonly hosts: HostAbilities,
    readonly standingOf: (report: Reported) => Standing,
  ) {
    presence.onMembersChanged = (session) => this.#change(session);
  }

  /** One for each process that has the session open. The one that is in a turn is at the end, or else the one whose state changed last. */
  reportsOf(session: string): Reported[] {
    return [...this.#reports.get(session)?.values() ?? []].sort((a, b) =>
      Number(a.inTurn) - Number(b.inTurn) || oldestFirst(a, b)
    );
  }

  latest(session: string): Reported | undefined {
    return this.reportsOf(session).at(-1);
  }

  promptsOf(session: string): OpenPrompt[] {
    return this.reportsOf(session).flatMap(({ prompts }) => prompts);
  }

  prompt(id: string): OpenPrompt | undefined {
    return this.#reports.keys().flatMap((session) => this.promptsOf(session))
      .find(({ summary }) => summary.id === id);
  }

  isBlocked(session: string): boolean {
    return this.promptsOf(session).length > 0;
  }

  /** A report only names its dialogs, so this fetches each new one before it lists the change. */
  async describe(reporter: Reporter, { dialogs, ...report }: SessionReport): Promise<void> {
    const { session } = report;
    const last = this.#reports.get(session)?.get(reporter);
    const typedAfter = last && last.typedAt !== report.typedAt ? this.presence.lastSeq() : last?.typedAfter;
    const prompts: OpenPrompt[] = [];
    for (const dialog of dialogs) {
      const { id } = dialog;
      const card = last?.prompts.find(({ summary }) => summary.id === id)?.card ??
        await reporter.fetchDialog(id).then((content) => content && cardOf(id, content));
      if (card) prompts.push({ reporter, card, summary: promptSummary(reporter.clock.toOwn(dialog), card) });
    }
    if (!reporter.hasJoined(session)) return;
    const reported = { ...reporter.clock.toOwn(report), reporter, prompts, typedAfter };
    this.#change(session, () => this.#reports.getOrInsert(session, new Map()).set(reporter, reported));
  }

  remove(reporter: Reporter, session: string): void {
    this.#change(session, () => {
      const reports = this.#reports.get(session);
      reports?.delete(reporter);
      if (!reports?.size) this.#reports.delete(session);
    });
  }

  /** The roots of the projects that are listed for a session's sake, whether or not anything is stored of them. */
  listedRoots(): Set<string> {
    return new Set([...this.#reports.keys()].flatMap((session) => this.#listedRoot(session) ?? []));
  }

  /** A stored thread has changed, which may be a live session's conversation. Without an id, any may have. */
  historyChanged(threadId?: string): void {
    const changed = threadId ? [this.list.get(sessionIdOf(threadId) ?? "") ?? []].flat() : this.list.all;
    for (const { session } of changed) this.#change(session);
  }

  /** Something that threads show has changed, and no record says so. */
  threadsChanged(): void {
    this.threadsVersion++;
    this.watch.changed([]);
  }

  #listedRoot(session: string): string | undefined {
    const { attended, root } = this.latest(session) ?? {};
    return attended || this.isBlocked(session) ? root : undefined;
  }

  #change(session: string, change?: () => unknown): void {
    const before = this.#shownInThreads(session);
    change?.();
    if (this.#shownInThreads(session) !== before) this.threadsVersion++;
    if (this.isBlocked(session)) this.blocked.add(session);
    else this.blocked.delete(session);
    const [id, report] = [shortHash(session), this.latest(session)];
    this.list.set(id, report && this.#summaryOf(id, report));
    this.watch.changed([LIVE_SESSIONS, session]);
  }

  #shownInThreads(session: string): string {
    const { title, typedAt, steers } = this.latest(session) ?? {};
    const prompts = this.promptsOf(session).map(({ summary }) => [summary.id, summary.only_shown]);
    return JSON.stringify([title, typedAt, steers, prompts, this.#listedRoot(session)]);
  }

  #summaryOf(id: string, report: Reported): SessionSummary {
    const { session, host, name, title, root, worktree, branch, folder, steers, hasPane, lacks } = report;
    const prompts = this.promptsOf(session).map(({ summary }) => summary).sort(oldestFirst)
      .slice(0, LIMITS.dialogs);
    const state = prompts.length ? "blocked" : report.state;
    const wakes = this.presence.canWake(session);
    const standing = this.standingOf(report);
    return {
      ...standing,
      id,
      session,
      host,
      name,
      title,
      project: { name: basename(root) || root, root },
      worktree,
      branch,
      folder,
      state,
      since: prompts[0]?.at ?? report.since,
      began: (prompts[0] ?? report).began,
      asks: standing.asks && !prompts.length,
      wakes,
      steers: steers && wakes,
      has_pane: hasPane,
      can: report.can,
      watch_only: report.isWatchOnly,
      turn_since: report.turnSince,
      usage: report.usage,
      step: report.step?.title ?? null,
      step_since: report.step?.at ?? null,
      steps_cursor: report.stepsCursor,
      resume: resumeCommand(this.hosts.get(host), session, standing.start_folder),
      lacks,
      prompts,
    };
  }
}
