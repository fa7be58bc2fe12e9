/** The sessions of one plugin, as the person sees them. A subagent's is part of the session at its root. */
import { failedWith, INTERRUPTED } from "../cut_short.ts";
import type { ShimClient } from "../shim_client.ts";
import { tmuxPane } from "../tmux_pane.ts";

export interface SessionInfo {
  parentID?: string;
  title?: string;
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

interface Released {
  title?: string;
  /** The latest text of its turn, if one is running. */
  turn?: string;
}

/** What OpenCode 1 calls a session until a model has named it. */
const PLACEHOLDER = /^New session - \d{4}-/;

export class Sessions {
  /** The listed sessions, each with its title. */
  readonly #listed = new Map<string, string | undefined>();
  /** The latest text of each turn that is running. */
  readonly #turns = new Map<string, string>();
  readonly #lacks = new Set<string>();

  constructor(readonly shim: ShimClient, readonly place: Place) {}

  /** A subagent's session ends with its task, so what it asks belongs to the session at the root. */
  async rootOf(session: string): Promise<{ root: string; info?: SessionInfo }> {
    // A session that cannot be looked up is taken for a root, of which nothing is known.
    const info = await this.place.lookUp(session).catch(() => undefined);
    return info?.parentID ? this.rootOf(info.parentID) : { root: session, info };
  }

  /** Lists the session's root, and resolves with that unless it is not this plugin's. */
  async list(session: string): Promise<string | undefined> {
    if (this.#listed.has(session)) return session;
    const { root, info } = await this.rootOf(session);
    if (info && !info.elsewhere) this.#describe(root, info);
    return this.#listed.has(root) ? root : undefined;
  }

  async created(session: string): Promise<void> {
    if (await this.list(session) === session && !this.place.oneTurn) this.shim.tell(session, "start");
  }

  /** Records that the person typed a prompt, as opposed to Inbox putting in a wake. */
  async prompted(session: string): Promise<void> {
    const { root, info } = await this.rootOf(session);
    if (root !== session) return;
    this.#describe(session, info);
    if (!this.place.oneTurn) this.shim.startTurn(session, { id: `${Date.now()}`, typed: "" });
  }

  renamed(session: string, title?: string): void {
    if (this.#listed.has(session) && title && !PLACEHOLDER.test(title)) {
      this.#listed.set(session, title);
      this.shim.describe(session, { title });
    }
  }

  busy(session: string): void {
    if (!this.#turns.has(session)) this.#turns.set(session, "");
    this.shim.tell(session, "busy");
  }

  said(session: string, text = ""): void {
    if (this.#turns.has(session) && text.trim()) this.#turns.set(session, text);
  }

  /** Adds to the turn's last words that it failed or, with no `failure`, that it was interrupted. */
  cutShort(session: string, failure?: string): void {
    const ending = failure === undefined ? INTERRUPTED : failedWith(failure);
    const words = this.#turns.get(session);
    if (!words?.endsWith(ending)) this.said(session, `${words}\n\n${ending}`);
  }

  idle(session: string): void {
    const lastWords = this.#turns.get(session);
    this.#turns.delete(session);
    if (lastWords && this.#listed.has(session)) {
      this.shim.endTurn(session, { id: `${Date.now()}`, outcome: "finished", words: lastWords });
    }
    this.shim.tell(session, "idle");
  }

  ended(session: string): void {
    this.#listed.delete(session);
    this.#turns.delete(session);
    this.shim.tell(session, "end");
  }

  has(session: string): boolean {
    return this.#listed.has(session);
  }

  isBusy(session: string): boolean {
    return this.#turns.has(session);
  }

  /** Gives up a session, and returns what another copy of the plugin needs to adopt it. */
  release(session: string): Released {
    const released = { title: this.#listed.get(session), turn: this.#turns.get(session) };
    this.ended(session);
    return released;
  }

  adopt(session: string, { title, turn }: Released): void {
    if (turn !== undefined) this.#turns.set(session, turn);
    this.#describe(session, { title });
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

  #describe(session: string, info?: SessionInfo): void {
    if (this.#listed.has(session)) return;
    this.#listed.set(session, undefined);
    const { cwd, inTerminal, oneTurn } = this.place;
    const tmux = inTerminal ? tmuxPane() : undefined;
    this.shim.describe(session, { cwd, steers: !oneTurn, tmux });
    this.renamed(session, info?.title);
    for (const lacks of this.#lacks) this.shim.describe(session, { lacks });
    // The shim passes over the turns of a session that it has not listed.
    if (this.#turns.has(session)) this.shim.tell(session, "busy");
  }
}
