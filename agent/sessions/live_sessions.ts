/** The sessions of one shim as the person sees them. Only this decides whether a prompt may be answered. */
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Dialog, OpenDialog, SessionReport, ShimMethods } from "../../core/sessions/report.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import { oneLine } from "../../core/text.ts";
import { showPane } from "../../system/tmux.ts";
import type { Connection } from "../connection.ts";
import type { WakeHost } from "../delivery/protocol.ts";
import type { Workspace } from "../git/ask_workspace.ts";
import { PROMPTS_VARIABLE } from "../host_profile.ts";
import type { Workspaces } from "../workspace.ts";
import type { About, DialogOpened, SessionEvent } from "./protocol.ts";
import { ReportSender } from "./report_sender.ts";

const WATCH_ONLY =
  'This host is connected to watch only. "inbox connect HOST --answer-prompts" changes that.';

const ANSWERED = "Your answer was handed over, and is not confirmed. Look at its terminal.";

/**
 * How often each session's branch is read again, in milliseconds. No host tells of a switch that is made in another
 * terminal, and a file watcher for each shim would use up the 128 that Linux gives a user.
 */
const BRANCH_INTERVAL = 5_000;

type OwnFacts = Omit<SessionReport, "session" | "host" | "name" | keyof Workspace | "hasPane" | "dialogs">;

/** The one record of a live session. The server's and each window's are copies of it. */
interface SessionRecord extends OwnFacts {
  cwd: string;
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

export class LiveSessions implements Disposable {
  readonly #sessions = new Map<string, SessionRecord>();
  readonly #mayAnswer = Deno.env.get(PROMPTS_VARIABLE) === "answer";
  readonly #sender: ReportSender;
  readonly #branchTimer = setInterval(() => this.#sender.checkAll(), BRANCH_INTERVAL);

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
  about(session: string, { cwd, title, lastWords, steers, tmux, lacks }: About = {}): void {
    this.#change(session, (record) => {
      Object.assign(record, {
        cwd: cwd ?? record.cwd,
        steers: steers ?? record.steers,
        tmux: tmux ?? record.tmux,
      });
      if (title !== undefined) record.title = oneLine(title, 120) || null;
      if (lastWords !== undefined) {
        record.lastWords = lastWords.trim().slice(-LIMITS.lastWords).toWellFormed() || null;
      }
      if (lacks) record.lacks = [...new Set([...record.lacks, oneLine(lacks, 300)])].slice(0, LIMITS.lacks);
    });
  }

  /** Only `start` and `input` list a session, since a host also tells of its subagents' turns. */
  hear(session: string, event: SessionEvent): void {
    if (event === "end") {
      this.#sessions.delete(session);
      return this.#sender.forget(session);
    }
    if (event !== "start" && event !== "input" && !this.has(session)) return;
    this.#change(session, (record) => {
      const now = new Date().toISOString();
      const state = event === "busy"
        ? "working"
        : event === "idle" || record.state === "unknown"
        ? "idle"
        : record.state;
      if (event === "input") Object.assign(record, { typedAt: now, typedSince: true });
      if (state === record.state) return;
      Object.assign(record, { state, since: now, began: performance.now(), typedSince: false });
      if (state === "working") record.lastWords = null;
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
    clearInterval(this.#branchTimer);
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

  #change(session: string, change: (record: SessionRecord) => unknown): void {
    const { connection, workspaces } = this.options;
    const record = this.#sessions.getOrInsertComputed(session, () => ({
      cwd: workspaces.startFolder,
      title: null,
      state: "unknown",
      since: new Date().toISOString(),
      began: performance.now(),
      lastWords: null,
      typedAt: null,
      typedSince: false,
      steers: false,
      lacks: [],
      dialogs: new Map(),
    }));
    change(record);
    connection.joinWithoutWakes(session);
    this.#sender.check(session);
  }

  #reportOf(session: string): SessionReport {
    const { workspaces, name, hostId } = this.options;
    const { cwd, tmux, dialogs, ...facts } = this.#sessions.get(session)!;
    return {
      ...facts,
      ...workspaces.of(cwd),
      session,
      name: oneLine(name, 120),
      host: hostId,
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
