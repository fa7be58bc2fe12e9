/** The sessions of one plugin, as the person sees them. A subagent's is part of the session at its root. */
import type { About, TurnStart, UsageNews } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";
import { tmuxPane } from "../tmux_pane.ts";
import { type Turn, Turns } from "./turns.ts";

export interface SessionInfo {
  parentID?: string;
  title?: string;
  /** Where it was started, if that may be another folder than the plugin's. */
  startFolder?: string;
  attended?: boolean;
  /** The session is in another folder, so another copy of the plugin lists it. */
  elsewhere?: boolean;
}

interface Place {
  cwd: string;
  /** This process belongs to one terminal, and is not a server for any number of them. */
  inTerminal: boolean;
  /** This process exits after one turn. */
  oneTurn?: boolean;
  lookUp(session: string): Promise<SessionInfo | undefined>;
}

type Listed = Pick<SessionInfo, "title" | "startFolder" | "attended"> & { usage?: UsageNews };

/** What OpenCode calls a session until a model has named it. */
const PLACEHOLDER = /^New session - \d{4}-/;

export class Sessions {
  readonly turns: Turns;
  readonly #listed = new Map<string, Listed>();
  /** The sessions that another copy of the plugin took over in the middle of a turn. */
  readonly #passedOn = new Set<string>();
  readonly #lacks = new Set<string>();

  constructor(readonly shim: ShimClient, readonly place: Place) {
    this.turns = new Turns(shim, (session) => this.has(session));
  }

  /** A subagent's session ends with its task, so what it asks belongs to the session at the root. */
  async rootOf(session: string): Promise<{ root: string; info?: SessionInfo }> {
    // A session that cannot be looked up is taken for a root, of which nothing is known.
    const info = await this.place.lookUp(session).catch(() => undefined);
    if (!info?.parentID) return { root: session, info };
    this.turns.subagentOf(info.parentID, session);
    return this.rootOf(info.parentID);
  }

  /** Lists the session's root, and resolves with that unless it is not this plugin's. */
  async list(session: string): Promise<string | undefined> {
    if (this.#listed.has(session)) return session;
    const { root, info } = await this.rootOf(session);
    if (info && !info.elsewhere) this.#describe(root, info);
    return this.#listed.has(root) ? root : undefined;
  }

  /** The session is new, or a terminal has come to it. */
  async opened(session: string, { attended = false } = {}): Promise<void> {
    if (await this.list(session) !== session || this.place.oneTurn) return;
    if (attended) this.#attend(session);
    this.shim.tell(session, "start");
  }

  /** Records what the person typed, unless this is a subagent's session, which its parent prompts in the same way. */
  async typed(session: string, start: TurnStart, { attended = false } = {}): Promise<void> {
    if (!this.has(session)) {
      const { root, info } = await this.rootOf(session);
      if (root !== session) return;
      this.#describe(session, info);
    }
    if (attended) this.#attend(session);
    if (!this.place.oneTurn) this.turns.start(session, start);
  }

  /** Version 1 tells the title again after every request to its model. */
  renamed(session: string, title?: string): void {
    const listed = this.#listed.get(session);
    if (listed && title && title !== listed.title && !PLACEHOLDER.test(title)) {
      listed.title = title;
      this.shim.describe(session, { title });
    }
  }

  /** The shim gets the whole of a session's usage when any of it changes, since it may have been started again. */
  used(session: string, news: UsageNews): void {
    const listed = this.#listed.get(session);
    const changes = Object.entries(news).filter(([name, value]) =>
      // OpenCode gives 0 for what it does not know, such as the cost with a model that has no prices.
      value !== undefined && value !== 0 && value !== listed?.usage?.[name as keyof UsageNews]
    );
    if (!listed || !changes.length) return;
    listed.usage = { ...listed.usage, ...Object.fromEntries(changes) };
    this.shim.usage(session, listed.usage);
  }

  /** The person has left the session for good, which interrupts its turn. */
  quit(session: string): void {
    if (this.turns.isBusy(session)) {
      this.turns.end(session, { id: `quit_${Date.now()}`, outcome: "interrupted" });
    }
    this.leave(session, "quit");
  }

  quitAll(): void {
    for (const session of this.#listed.keys()) this.quit(session);
  }

  /** The person has gone on to another session. OpenCode keeps this one, so a reply can still wake it. */
  switchedFrom(session: string): void {
    const listed = this.#listed.get(session);
    if (!listed || this.turns.isBusy(session)) return;
    this.leave(session, "quit");
    this.adopt(session, listed);
  }

  has(session: string): boolean {
    return this.#listed.has(session);
  }

  leave(session: string, event: "end" | "quit"): void {
    this.#listed.delete(session);
    this.turns.release(session);
    this.shim.tell(session, event);
  }

  /**
   * Gives a session to another copy of the plugin. A running turn counts as cut off once no shim has it, and the other
   * shim may be slow to report. So this one leaves a working session only at `turnEnded`.
   */
  passOn(session: string, to: Sessions): void {
    const turn = this.turns.release(session);
    to.adopt(session, this.#listed.get(session), turn);
    this.#listed.delete(session);
    if (turn) this.#passedOn.add(session);
    else this.leave(session, "end");
  }

  turnEnded(session: string): void {
    if (this.#passedOn.delete(session) && !this.has(session)) this.leave(session, "end");
  }

  adopt(session: string, listed?: Listed, turn?: Turn): void {
    this.#describe(session, listed);
    if (listed?.attended) this.#attend(session);
    if (listed?.usage) this.used(session, listed.usage);
    if (turn) this.turns.adopt(session, turn);
    this.shim.tell(session, "start");
  }

  /** Says of every session, now and later, what this version of OpenCode cannot do. */
  lack(ability: string): void {
    const lacks = `With this version of OpenCode, Inbox cannot ${ability}.`;
    if (this.#lacks.has(lacks)) return;
    this.#lacks.add(lacks);
    for (const session of this.#listed.keys()) this.shim.describe(session, { lacks });
  }

  /** Runs code that depends on an API of OpenCode's. If it throws, the sessions are marked as lacking this one ability. */
  async attempt<T>(ability: string, action: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch {
      this.lack(ability);
    }
  }

  #attend(session: string): void {
    const listed = this.#listed.get(session);
    if (!listed || listed.attended) return;
    listed.attended = true;
    this.shim.describe(session, { attended: true });
  }

  #describe(session: string, info: SessionInfo = {}): void {
    if (this.#listed.has(session)) return;
    const { cwd, inTerminal, oneTurn } = this.place;
    const { title, startFolder = cwd, attended } = info;
    this.#listed.set(session, { startFolder, attended });
    const tmux = inTerminal ? tmuxPane() : undefined;
    const without: About["without"] = oneTurn ? ["interrupt", "commands"] : undefined;
    this.shim.describe(session, { cwd: startFolder, attended, steers: !oneTurn, without, tmux });
    this.shim.move(session, cwd);
    this.renamed(session, title);
    for (const lacks of this.#lacks) this.shim.describe(session, { lacks });
    // The shim passes over the turns of a session that it has not listed.
    if (this.turns.isBusy(session)) this.shim.tell(session, "busy");
  }
}
