/** The daemon's open requests for one thread, as dialogs. */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";
import { Watch } from "../../core/watch.ts";
import { type Daemon, type Fields, inputOf, listOf, Refused } from "./daemon.ts";
import { dialogOf, resultOf } from "./requests.ts";

/** How long the daemon may take to say that a request is settled, in milliseconds. */
const RESOLVE_TIMEOUT = 3_000;
/** An allowed command ends when it likes, but one that the terminal refused ends within this many milliseconds. */
const REFUSAL_TIMEOUT = 300;

export class Dialogs {
  readonly #watch = new Watch();
  /** By their dialogs' keys. */
  readonly #requests = new Map<string, { id: unknown; method: string; params: Fields }>();
  /** A request for an edit names only its item, which came earlier with the diff. */
  readonly #changes = new Map<unknown, Fields[]>();

  /** The items for which a verdict is on its way, each with its status once it has ended. */
  readonly #endings = new Map<unknown, unknown>();

  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly threadId: string) {}

  /** Takes a message about this thread or one of its subagents. */
  hear(method: string, params: Fields, id: unknown): void {
    const item = fieldsOf(params.item);
    if (id !== undefined) this.#open(method, params, id);
    else if (method === "serverRequest/resolved") this.#close(({ id }) => id === params.requestId);
    else if (method === "item/started" && item.changes) this.#changes.set(item.id, listOf(item.changes));
    else if (method === "item/fileChange/patchUpdated") {
      this.#changes.set(params.itemId, listOf(params.changes));
    } else if (method === "item/completed") this.#itemEnded(item);
  }

  /** No request outlasts its thread's turn. */
  turnEnded(threadId: unknown): void {
    this.#close(({ params }) => params.threadId === threadId);
  }

  async answer(key: string, answer: DialogAnswer): Promise<AnswerOutcome> {
    const request = this.#requests.get(key);
    if (!request) return "gone";
    const { id, method, params } = request;
    if ("allow" in answer && answer.reason) await this.#giveReason(params.turnId, answer.reason);
    if (!this.#requests.has(key)) return "gone";
    this.#endings.set(params.itemId, undefined);
    try {
      this.daemon.send({ id, result: resultOf(method, params, answer) });
      if (!await this.#watch.until(() => !this.#requests.has(key), { timeout: RESOLVE_TIMEOUT })) {
        return "unconfirmed";
      }
      return "allow" in answer && params.itemId
        ? await this.#outcomeOf(params.itemId, answer.allow)
        : "taken";
    } finally {
      this.#endings.delete(params.itemId);
    }
  }

  /** A denial has no place for words, but the model reads a message in the same turn together with it. */
  async #giveReason(expectedTurnId: unknown, reason: string): Promise<void> {
    const { daemon, feed, threadId } = this;
    try {
      await daemon.request("turn/steer", { threadId, expectedTurnId, input: inputOf(reason) });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      feed.about(threadId, {
        lacks: "Its daemon refused the reason for a Deny, so the model did not get it.",
      });
    }
  }

  /** The daemon does not say whose verdict settled a request, but how the item ends does. */
  async #outcomeOf(itemId: unknown, allow: boolean): Promise<AnswerOutcome> {
    const ending = (): unknown => this.#endings.get(itemId);
    await this.#watch.until(() => ending() !== undefined, {
      timeout: allow ? REFUSAL_TIMEOUT : RESOLVE_TIMEOUT,
    });
    if (ending() === "declined") return allow ? "gone" : "taken";
    return allow ? "taken" : ending() ? "gone" : "unconfirmed";
  }

  #itemEnded({ id, status }: Fields): void {
    this.#changes.delete(id);
    if (!this.#endings.has(id)) return;
    this.#endings.set(id, status);
    this.#watch.changed();
  }

  #open(method: string, params: Fields, id: unknown): void {
    const dialog = dialogOf(method, params, this.#changes.get(params.itemId));
    // The daemon repeats an open request to a client that subscribes again.
    if (!dialog || this.#requests.values().some((each) => each.id === id)) return;
    if (params.threadId !== this.threadId) dialog.onlyShown = "A subagent asks this.";
    const key = crypto.randomUUID();
    this.#requests.set(key, { id, method, params });
    this.feed.open({ ...dialog, session: this.threadId, key });
  }

  #close(matches: (request: { id: unknown; params: Fields }) => boolean): void {
    for (const [key, request] of this.#requests) {
      if (!matches(request)) continue;
      this.#requests.delete(key);
      this.feed.close(key);
    }
    this.#watch.changed();
  }
}
