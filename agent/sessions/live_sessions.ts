/** The sessions of one shim as the person sees them. Only this decides whether a prompt may be answered. */
import type { TurnNews } from "../../core/connection.ts";
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { startsAsWake } from "../../core/reply_text.ts";
import type {
  Dialog,
  OpenDialog,
  SessionFacts,
  SessionReport,
  ShimMethods,
} from "../../core/sessions/report.ts";
import { withinBody } from "../../core/sessions/within_body.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import { cut, oneLine } from "../../core/text.ts";
import { showPane } from "../../system/tmux.ts";
import type { Connection } from "../connection.ts";
import type { WakeHost } from "../delivery/protocol.ts";
import { PROMPTS_VARIABLE } from "../host_profile.ts";
import type { Workspaces } from "../workspace.ts";
import type { About, DialogOpened, SessionEvent, TurnEnd, TurnStart } from "./protocol.ts";
import { ReportSender } from "./report_sender.ts";

const WATCH_ONLY =
  'This host is connected to watch only. "inbox connect HOST --answer-prompts" changes that.';

const ANSWERED = "Your answer was handed over, and is not confirmed. Look at its terminal.";

/**
 * How soon a session's branch is read again, in milliseconds. No host tells of a switch that is made in another terminal, and a
 * file watcher for each shim would use up the 128 that Linux gives a user. The wait doubles while nothing happens, so that idle
 * sessions cost little.
 */
const BRANCH_WAIT = { first: 2_000, longest: 60_000 };

type OwnFacts = Omit<SessionReport, Exclude<keyof SessionFacts, "title"> | "folder" | "hasPane" | "dialogs">;

/** The one record of a live session. The server's and each window's are copies of it. */
interface SessionRecord extends OwnFacts {
  /** The first folder that its host named, and the last. */
  firstCwd?: string;
  cwd: string;
  /** Its host has said `busy`, and not yet `idle`. */
  isBusy: boolean;
  /** Its last turn left background work running. */
  continues: boolean;
  /** Whether the start of the running turn was stored. Its end then is too, also if the person has left its terminal. */
  isStartStored: boolean;
  /** The start of a running turn, while the host has yet to say that the session is attended. */
  heldStart?: TurnNews["event"];
  tmux?: About["tmux"];
  /** By the host's key. */
  dialogs: Map<string, OpenDialog & { content: Dialog }>;
}

interface LiveSessionsOptions {
  connection: Connection;
  workspaces: Workspaces;
  name: string;
  hostId: string | null;
  host?: WakeHost;
}

function updateState(record: SessionRecord): void {
  const state = record.isBusy || record.continues ? "working" : "idle";
  if (state === record.state) return;
  Object.assign(record, { state, since: new Date().toISOString(), began: performance.now() });
}

export class LiveSessions implements Disposable {
  readonly #sessions = new Map<string, SessionRecord>();
  readonly #mayAnswer = Deno.env.get(PROMPTS_VARIABLE) === "answer";
  readonly #sender: ReportSender;
  #branchTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly options: LiveSessionsOptions) {
    this.#sender = new ReportSender(options.connection, (session) => this.#reportOf(session));
    options.connection.served = {
      dialog: ({ id }) => this.#findDialog(id)?.[1].content ?? null,
      answer: (params) => this.#answer(params),
      jump: ({ session }) => this.#jump(session),
    };
  }

  has(session: string): boolean {
    return this.#sessions.has(session);
  }

  /** Lists the session, if it is not yet. */
  about(session: string, { cwd, title, attended, steers, tmux, lacks }: About = {}): void {
    const record = this.#change(session, (record) => {
      Object.assign(record, {
        firstCwd: record.firstCwd ?? cwd,
        cwd: cwd ?? record.cwd,
        attended: attended ?? record.attended,
        steers: steers ?? record.steers,
        tmux: tmux ?? record.tmux,
      });
      // A host may name a session after its first message, and the heading of a wake is no name.
      if (title !== undefined && !startsAsWake(title)) record.title = oneLine(title, 120) || null;
      if (lacks) record.lacks = [...new Set([...record.lacks, oneLine(lacks, 300)])].slice(0, LIMITS.lacks);
    });
    if (record.heldStart) this.#storeStart(session, record, record.heldStart);
  }

  /** Only `start` and typing list a session, since a host also tells of its subagents' turns. */
  hear(session: string, event: SessionEvent): void {
    if (event === "end" || event === "quit") {
      if (event === "quit" && this.#sessions.get(session)?.attended) this.#store(session, { kind: "quit" });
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
      Object.assign(record, { inTurn: true, lastWords: null, lastEndId: null });
      if (typed !== undefined && !isRepeat) record.typedAt = new Date().toISOString();
      updateState(record);
    });
    this.#storeStart(session, record, { kind: "start", id, typed: typed && withinBody(typed) });
  }

  endTurn(session: string, { words, error, resetsAt, continues = false, ...end }: TurnEnd): void {
    if (!this.has(session)) return;
    const record = this.#change(session, (record) => {
      Object.assign(record, { inTurn: continues, continues, heldStart: undefined });
      const lastWords = (words.trim() || error || "").slice(-LIMITS.lastWords).toWellFormed();
      if (lastWords) Object.assign(record, { lastWords, lastEndId: end.id });
      updateState(record);
    });
    if (!record.attended && !record.isStartStored) return;
    record.isStartStored = continues;
    const resets = new Date(resetsAt ?? NaN);
    this.#store(session, {
      ...end,
      kind: "end",
      words: withinBody(words),
      error: error && cut(error, LIMITS.turnError),
      resetsAt: Number.isNaN(resets.getTime()) ? undefined : resets.toISOString(),
      continues,
    });
  }

  open({ session, key, ...dialog }: DialogOpened): void {
    this.#change(session, ({ dialogs }) => {
      if (dialogs.has(key)) return;
      const content = withinLimits(dialog);
      const onlyShown = content.onlyShown ?? (this.#mayAnswer ? undefined : WATCH_ONLY);
      dialogs.set(key, {
        content,
        kind: content.kind,
        onlyShown: onlyShown && oneLine(onlyShown, LIMITS.name),
        began: performance.now(),
        id: crypto.randomUUID(),
        at: new Date().toISOString(),
      });
    });
  }

  close(key: string): void {
    this.#changeDialog(key, (dialogs) => dialogs.delete(key));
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

  /** Finds a dialog by its id, and gives it with the host's key for it. */
  #findDialog(id: string): [string, OpenDialog & { content: Dialog }] | undefined {
    return this.#sessions.values().flatMap(({ dialogs }) => dialogs).find(([, each]) => each.id === id);
  }

  #changeDialog(key: string, change: (dialogs: SessionRecord["dialogs"]) => unknown): void {
    for (const [session, { dialogs }] of this.#sessions) {
      if (dialogs.has(key)) this.#change(session, () => change(dialogs));
    }
  }

  #storeStart(session: string, record: SessionRecord, start: TurnNews["event"]): void {
    record.heldStart = record.attended ? undefined : start;
    record.isStartStored ||= record.attended;
    if (record.attended) this.#store(session, start);
  }

  #store(session: string, event: TurnNews["event"]): void {
    this.options.connection.store({ facts: this.#factsOf(session), event });
  }

  #change(session: string, change: (record: SessionRecord) => unknown): SessionRecord {
    const { connection, workspaces } = this.options;
    const record = this.#sessions.getOrInsertComputed(session, () => ({
      cwd: workspaces.startFolder,
      isBusy: false,
      continues: false,
      isStartStored: false,
      attended: false,
      inTurn: false,
      title: null,
      state: "unknown",
      since: new Date().toISOString(),
      began: performance.now(),
      lastWords: null,
      lastEndId: null,
      typedAt: null,
      steers: false,
      lacks: [],
      dialogs: new Map(),
    }));
    change(record);
    connection.joinWithoutWakes(session);
    this.#sender.check(session);
    this.#checkBranchesIn(BRANCH_WAIT.first);
    return record;
  }

  #factsOf(session: string): SessionFacts {
    const { workspaces, name, hostId } = this.options;
    const { cwd, firstCwd = cwd, title } = this.#sessions.get(session)!;
    return {
      ...workspaces.of(cwd),
      session,
      name: oneLine(name, 120),
      host: hostId,
      title,
      startFolder: firstCwd,
    };
  }

  #reportOf(session: string): SessionReport {
    const { cwd, tmux, dialogs, ...record } = this.#sessions.get(session)!;
    const { attended, inTurn, state, since, began, lastWords, lastEndId, typedAt, steers, lacks } = record;
    return {
      ...this.#factsOf(session),
      ...{ attended, inTurn, state, since, began, lastWords, lastEndId, typedAt, steers, lacks },
      folder: cwd,
      hasPane: tmux !== undefined,
      // Those past the limit show as earlier ones close.
      dialogs: [...dialogs.values().take(LIMITS.dialogs)].map(({ content: _, ...named }) => named),
    };
  }

  async #answer({ id, answer, expires }: ShimMethods["answer"][0]): Promise<ShimMethods["answer"][1]> {
    const { host, connection, hostId } = this.options;
    const [key, dialog] = this.#findDialog(id) ?? [];
    if (!key || !dialog || dialog.onlyShown === ANSWERED || Date.now() > expires) return "gone";
    if (dialog.onlyShown || !host?.answer) return "not_answerable";
    // A dialog takes only one answer. If the host does not close it afterwards, it is still shown but cannot be answered.
    dialog.onlyShown = ANSWERED;
    const outcome = await host.answer(key, answer, expires).catch((error): "unconfirmed" => {
      connection.log(`${hostId} failed at a prompt's answer: ${messageOf(error)}`);
      return "unconfirmed";
    });
    this.#changeDialog(key, (dialogs) => outcome === "unconfirmed" || dialogs.delete(key));
    return outcome;
  }

  async #jump(session: string): Promise<void> {
    const tmux = this.#sessions.get(session)?.tmux;
    if (!tmux) throw new Error("Its pane is not known.");
    await showPane(tmux.server, tmux.pane);
  }
}
