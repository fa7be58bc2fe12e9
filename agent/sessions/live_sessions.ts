/** The sessions of one shim as the person sees them. Only this decides whether a prompt may be answered. */
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { OpenDialog, SessionReport, ShimMethods } from "../../core/sessions/report.ts";
import { oneLine } from "../../core/text.ts";
import { showPane } from "../../system/tmux.ts";
import type { Connection } from "../connection.ts";
import type { SessionEvent } from "../delivery/protocol.ts";
import type { Workspaces } from "../workspace.ts";
import { type About, type DialogHost, type DialogOpened, PROMPTS_VARIABLE } from "./protocol.ts";
import { withinLimits } from "./within_limits.ts";

const WATCH_ONLY =
  'This host is connected to watch only. "inbox connect HOST --answer-prompts" changes that.';

const ANSWERED = "Your answer was handed over, and is not confirmed. Look at its terminal.";

/**
 * How often each session's branch is read again, in milliseconds. No host tells of a switch that is made in another
 * terminal, and a file watcher for each shim would use up the 128 that Linux gives a user.
 */
const BRANCH_INTERVAL = 5_000;

interface Live
  extends Pick<SessionReport, "title" | "state" | "since" | "lastWords" | "typedAt" | "steers" | "lacks"> {
  cwd: string;
  tmux?: About["tmux"];
  /** By the host's key. */
  dialogs: Map<string, OpenDialog>;
}

interface Surroundings {
  connection: Connection;
  workspaces: Workspaces;
  name: string;
  hostId: string | null;
  host?: Partial<DialogHost>;
}

export class LiveSessions implements Disposable {
  readonly #sessions = new Map<string, Live>();
  readonly #mayAnswer = Deno.env.get(PROMPTS_VARIABLE) === "answer";
  readonly #branchTimer = setInterval(() => this.#readBranches(), BRANCH_INTERVAL);

  constructor(readonly surroundings: Surroundings) {
    surroundings.connection.served = {
      answer: (params) => this.#answer(params),
      jump: ({ session }) => this.#jump(session),
    };
  }

  has(session: string): boolean {
    return this.#sessions.has(session);
  }

  /** Lists the session, if it is not yet. */
  about(session: string, { cwd, title, lastWords, steers, tmux, lacks }: About = {}): void {
    this.#change(session, (live) => {
      Object.assign(live, { cwd: cwd ?? live.cwd, steers: steers ?? live.steers, tmux: tmux ?? live.tmux });
      if (title !== undefined) live.title = oneLine(title, 120) || null;
      if (lastWords !== undefined) {
        live.lastWords = lastWords.trim().slice(-LIMITS.lastWords).toWellFormed() || null;
      }
      if (lacks) live.lacks = [...new Set([...live.lacks, oneLine(lacks, 300)])].slice(0, 10);
    });
  }

  /** Only `start` and `input` list a session, since a host also tells of its subagents' turns. */
  hear(session: string, event: SessionEvent): void {
    if (event === "end") return void this.#sessions.delete(session);
    if (event !== "start" && event !== "input" && !this.has(session)) return;
    this.#change(session, (live) => {
      const now = new Date().toISOString();
      const state = event === "busy"
        ? "working"
        : event === "idle" || live.state === "unknown"
        ? "idle"
        : live.state;
      if (event === "input") live.typedAt = now;
      if (state === live.state) return;
      Object.assign(live, { state, since: now }, state === "working" && { lastWords: null });
    });
  }

  open({ session, key, ...dialog }: DialogOpened): void {
    this.#change(session, ({ dialogs }) => {
      if (dialogs.has(key)) return;
      const onlyShown = dialog.onlyShown ?? (this.#mayAnswer ? undefined : WATCH_ONLY);
      dialogs.set(key, {
        ...withinLimits({ ...dialog, onlyShown }),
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

  #readBranches(): void {
    for (const [session, live] of this.#sessions) {
      try {
        this.#describe(session, live);
      } catch (error) {
        this.surroundings.connection.log(`failed to read a session's branch: ${messageOf(error)}`);
      }
    }
  }

  #changeDialog(key: string, change: (dialogs: Live["dialogs"]) => unknown): void {
    for (const [session, { dialogs }] of this.#sessions) {
      if (dialogs.has(key)) this.#change(session, () => change(dialogs));
    }
  }

  #change(session: string, change: (live: Live) => unknown): void {
    const { connection, workspaces } = this.surroundings;
    const live = this.#sessions.getOrInsertComputed(session, () => ({
      cwd: workspaces.startFolder,
      title: null,
      state: "unknown",
      since: new Date().toISOString(),
      lastWords: null,
      typedAt: null,
      steers: false,
      lacks: [],
      dialogs: new Map(),
    }));
    change(live);
    connection.joinWithoutWakes(session);
    this.#describe(session, live);
  }

  /** The connection sends this on only if it differs from the last description. */
  #describe(session: string, { cwd, tmux, dialogs, ...facts }: Live): void {
    const { connection, workspaces, name, hostId } = this.surroundings;
    connection.describe({
      ...facts,
      ...workspaces.of(cwd),
      session,
      name: oneLine(name, 120),
      host: hostId,
      hasPane: tmux !== undefined,
      // Those past the limit show as earlier ones close.
      dialogs: [...dialogs.values().take(LIMITS.dialogs)],
    });
  }

  async #answer({ id, answer, expires }: ShimMethods["answer"][0]): Promise<ShimMethods["answer"][1]> {
    const { host, connection, hostId } = this.surroundings;
    const [key, dialog] =
      this.#sessions.values().flatMap(({ dialogs }) => dialogs).find(([, each]) => each.id === id) ?? [];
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
