/** Takes each start from its terminal's opening until its session is live, its host has exited, or the person cancels it. */
import { InboxError, messageOf } from "../../core/errors.ts";
import { SCREEN_LENGTH } from "../../core/sessions/starts.ts";
import type { Terminals } from "../../core/sessions/terminals.ts";
import { printable } from "../../core/text.ts";
import type { StoredStart } from "../../store/starts.ts";
import { conversationOf } from "../conversations/facts.ts";
import type { Inbox } from "../inbox.ts";
import { LIVE_SESSIONS } from "../sessions/reported_sessions.ts";
import { sendReply } from "../threads/send_reply.ts";
import { sessionOf } from "./session_of.ts";
import { StartList, STARTS } from "./start_list.ts";

/** In milliseconds: how often a terminal is looked at in each state. */
const LOOK_EVERY = { starting: 250, stuck: 1_000 };
/** In milliseconds. A host is taken to be stuck once its screen has stood `still` for that long, or at the `latest`. */
const STUCK_AFTER = { still: 8_000, latest: 18_000 };

export type NewStart = Omit<StoredStart, "id" | "at" | "state" | "screen">;

export class Starts {
  readonly list: StartList;
  /** The terminals that are being opened, by id. */
  readonly #opening = new Map<string, Promise<void>>();
  readonly #cancelled = new WeakSet<StoredStart>();
  /** The starts whose caller has been told that they go on. */
  readonly #unattended = new WeakSet<StoredStart>();
  /** The screen at which each start was first found stuck. */
  readonly #stuckAt = new WeakMap<StoredStart, string>();

  constructor(readonly inbox: Inbox, readonly terminals: Terminals) {
    this.list = new StartList(inbox);
    for (const start of this.list.pending) void this.#follow(start);
  }

  /** `failed` is an earlier try, whose place this one takes once its terminal has opened. */
  begin(asked: NewStart, failed?: StoredStart): StoredStart {
    const id = crypto.getRandomValues(new Uint8Array(6)).toHex();
    const start: StoredStart = { ...asked, id, at: new Date().toISOString(), state: "starting", screen: "" };
    this.list.add(start);
    const opening = this.#open(start, failed).finally(() => this.#opening.delete(id));
    this.#opening.set(id, opening);
    // Whoever waits for the start is told of a refusal.
    opening.then(() => this.#follow(start), () => {});
    return start;
  }

  /** Waits until it is no longer starting, or the signal aborts. It throws if the supervisor refuses to open its terminal. */
  async settled(start: StoredStart, signal: AbortSignal): Promise<void> {
    const isSettled = (): boolean => start.state !== "starting" || this.#cancelled.has(start);
    const wait = this.inbox.watch.until(isSettled, { signal, topics: [STARTS] });
    await Promise.race([wait, this.#opening.get(start.id)?.then(() => wait) ?? wait]);
    this.#unattended.add(start);
    if (this.#cancelled.has(start)) throw new InboxError("not_found", "That start was cancelled.");
  }

  async cancel(id: string): Promise<void> {
    const start = this.list.pending.find((each) => each.id === id);
    if (!start) throw new InboxError("not_found", "That start has become a session, or was cancelled.");
    this.#cancelled.add(start);
    this.inbox.watch.changed([STARTS]);
    await Promise.allSettled([this.#opening.get(id)]);
    await this.#close(start);
    this.list.remove(start);
  }

  async #open(start: StoredStart, failed?: StoredStart): Promise<void> {
    const { id, host, folder, branch } = start;
    try {
      const opened = await this.terminals.open({ id, host, folder, branch, session: start.session });
      if (failed) this.list.remove(failed);
      this.list.update(start, opened);
    } catch (error) {
      // A caller that is still waiting gets the error and keeps its task. For any other, the task is kept here.
      if (this.#unattended.has(start)) this.list.update(start, { state: "failed", screen: messageOf(error) });
      else this.list.remove(start);
      throw error;
    }
  }

  async #follow(start: StoredStart): Promise<void> {
    const { watch } = this.inbox;
    const topics = [LIVE_SESSIONS, STARTS];
    const isOver = (): boolean => this.#cancelled.has(start) || !this.list.pending.includes(start);
    const times = { began: performance.now(), changed: performance.now() };
    let lastFailure: string | undefined;
    while (!isOver() && start.state !== "failed") {
      const hadSession = this.#sessionOf(start);
      try {
        if (hadSession) await this.#handOver(start, hadSession);
        else await this.#look(start, times);
      } catch (error) {
        if (lastFailure !== (lastFailure = messageOf(error))) {
          this.inbox.log(`failed to follow a start: ${lastFailure}`);
        }
        if (start.state === "starting") this.list.update(start, { state: "stuck", screen: lastFailure });
      }
      const timeout = start.state === "starting" ? LOOK_EVERY.starting : LOOK_EVERY.stuck;
      await watch.until(() => isOver() || (!hadSession && this.#sessionOf(start)), { timeout, topics });
    }
    if (start.idempotency) return;
    // A resume that failed holds no task, so it is of no more use once the person has resumed the session by hand.
    await watch.until(() => isOver() || sessionOf(this.inbox, start), { topics });
    if (!isOver()) this.list.remove(start);
  }

  /** While a host still shows the question that it stopped at, a new session in its folder is one that the person has opened. */
  #sessionOf(start: StoredStart): string | undefined {
    const isGuessed = !start.session && this.inbox.hosts.get(start.host)?.isFoundByFolder;
    const isStill = start.state === "stuck" &&
      this.#stuckAt.getOrInsert(start, start.screen) === start.screen;
    return isGuessed && isStill ? undefined : sessionOf(this.inbox, start);
  }

  /** The start's id is the reply's idempotency key, so a crash before the start is saved does not store the task twice. */
  async #handOver(start: StoredStart, session: string): Promise<void> {
    const { id, words, attachments, idempotency } = start;
    if (idempotency) {
      sendReply(this.inbox, conversationOf(session), { idempotency_key: id, words, attachments });
    }
    this.list.update(start, { state: "live", session, words: "", attachments: undefined, screen: "" });
    await this.terminals.release(id);
  }

  async #look(start: StoredStart, times: { began: number; changed: number }): Promise<void> {
    const look = await this.terminals.look(start.id);
    const [screen, now] = [printable(look.screen.slice(-SCREEN_LENGTH)), performance.now()];
    if (!look.isRunning) {
      await this.#close(start);
      // A host may clear its screen as it exits, and then what it showed before says more.
      return this.list.update(start, { state: "failed", screen: screen || start.screen });
    }
    if (screen && screen !== start.screen) {
      times.changed = now;
      this.list.show(start, screen);
    }
    const isStuck = (screen && now - times.changed > STUCK_AFTER.still) ||
      now - times.began > STUCK_AFTER.latest;
    if (isStuck && start.state === "starting") this.list.update(start, { state: "stuck" });
  }

  /** A worktree that git will not remove stays, and must not keep the start from ending. */
  async #close({ id, folder, branch }: StoredStart): Promise<void> {
    await this.terminals.close({ id, folder, branch }).catch((error) =>
      this.inbox.log(`failed to clear up after a start: ${messageOf(error)}`)
    );
  }
}
