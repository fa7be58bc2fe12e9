/** The daemon's open requests for one thread, as dialogs. */
import { isDeepStrictEqual } from "node:util";
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import type { AnswerOutcome, Dialog, DialogAnswer } from "../../core/sessions/report.ts";
import { Watch } from "../../core/watch.ts";
import { isSameCard } from "../card.ts";
import { type Daemon, type Fields } from "./daemon.ts";
import { answerMessage } from "./protocol.ts";
import { dialogOf, ELICITATION, resultOf } from "./requests.ts";

/** How long the daemon may take to say that a request is settled, in milliseconds. */
const RESOLVE_TIMEOUT = 3_000;
/** Milliseconds within which a command ends if the terminal refused it. One that runs for longer was allowed. */
const REFUSAL_TIMEOUT = 300;

/** The kinds of item that can raise a request. */
const ASKING_ITEMS = ["commandExecution", "fileChange", "mcpToolCall"];

interface Request {
  id: unknown;
  method: string;
  params: Fields;
}

/** A call of an MCP tool has no status for a refusal, and fails with Codex's own words. */
function wasRefused({ status, error }: Fields): boolean {
  return status === "declined" ||
    /^user (rejected|cancelled) MCP tool call/.test(`${fieldsOf(error).message}`);
}

export class Dialogs {
  /** Whether the thread works on another machine. */
  isRemote = false;
  readonly #watch = new Watch();
  /** By their dialogs' keys. */
  readonly #requests = new Map<string, Request & { dialog: Dialog }>();
  /** The items that have started and not ended. A request for an edit names only its item, which has the diff. */
  readonly #items = new Map<unknown, Fields>();

  /** The items for which a verdict is on its way, each with whether it was refused once it has ended. */
  readonly #endings = new Map<unknown, boolean | undefined>();

  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly threadId: string) {}

  /** Takes a message about this thread or one of its subagents. */
  hear(method: string, params: Fields, id: unknown): void {
    const item = fieldsOf(params.item);
    if (id !== undefined) this.#open({ id, method, params });
    else if (method === "serverRequest/resolved") this.#close(({ id }) => id === params.requestId);
    else if (method === "item/started") this.#itemStarted(item);
    else if (method === "item/fileChange/patchUpdated") {
      this.#items.set(params.itemId, { changes: params.changes });
    } else if (method === "item/completed") this.#itemEnded(item);
  }

  /** Takes the items of a turn that began before it was subscribed to. One of them may be asking already. */
  catchUp(items: Fields[]): void {
    for (const item of items) if (item.status === "inProgress") this.#itemStarted(item);
    for (const request of [...this.#requests.values()]) this.#reopenIfChanged(request);
  }

  /** No request outlasts its thread's turn. */
  turnEnded(threadId: unknown): void {
    this.#close(({ params }) => params.threadId === threadId);
  }

  async answer(key: string, answer: DialogAnswer): Promise<AnswerOutcome> {
    const request = this.#requests.get(key);
    if (!request) return "gone";
    const { id, method, params } = request;
    if ("allow" in answer && answer.allow && this.#reopenIfChanged(request)) return "gone";
    if ("allow" in answer && answer.reason) await this.#giveReason(params.turnId, answer.reason);
    if (!this.#requests.has(key)) return "gone";
    const itemId = this.#itemDecidedBy(request);
    this.#endings.set(itemId, undefined);
    try {
      this.daemon.send({ id, result: resultOf(method, params, answer) });
      if (!await this.#watch.until(() => !this.#requests.has(key), { timeout: RESOLVE_TIMEOUT })) {
        return "unconfirmed";
      }
      return "allow" in answer && itemId ? await this.#outcomeOf(itemId, answer.allow) : "taken";
    } finally {
      this.#endings.delete(itemId);
    }
  }

  /** A card that is no longer true, as when a file that it overwrites has changed, has to be seen again. */
  #reopenIfChanged({ dialog, ...request }: Request & { dialog: Dialog }): boolean {
    if (isSameCard(dialog, this.#dialogOf(request))) return false;
    this.#close(({ id }) => id === request.id);
    this.#open(request);
    return true;
  }

  /** The id of the item that ends as refused if this request is. Input for a running command has none. */
  #itemDecidedBy({ method, params }: Request): unknown {
    if (method !== ELICITATION) return params.approvalId ? undefined : params.itemId;
    const { tool_name, tool_params } = fieldsOf(params._meta);
    const calls = [...this.#items.values()].filter((item) =>
      item.server === params.serverName && item.tool === tool_name &&
      isDeepStrictEqual(item.arguments, tool_params)
    );
    return calls.length === 1 ? calls[0]?.id : undefined;
  }

  /** A denial has no place for words, but the model reads a message in the same turn together with it. */
  async #giveReason(expectedTurnId: unknown, reason: string): Promise<void> {
    const { daemon, feed, threadId } = this;
    try {
      await daemon.request("turn/steer", { threadId, expectedTurnId, ...answerMessage(reason) });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      feed.about(threadId, {
        lacks: "Its daemon refused the reason for a Deny, so the model did not get it.",
      });
    }
  }

  /** The daemon does not say whose verdict settled a request, but how the item ends does. */
  async #outcomeOf(itemId: unknown, allow: boolean): Promise<AnswerOutcome> {
    const ending = (): boolean | undefined => this.#endings.get(itemId);
    await this.#watch.until(() => ending() !== undefined, {
      timeout: allow ? REFUSAL_TIMEOUT : RESOLVE_TIMEOUT,
    });
    if (ending()) return allow ? "gone" : "taken";
    return allow ? "taken" : ending() === false ? "gone" : "unconfirmed";
  }

  #itemStarted(item: Fields): void {
    if (ASKING_ITEMS.includes(`${item.type}`)) this.#items.set(item.id, item);
  }

  #itemEnded(item: Fields): void {
    this.#items.delete(item.id);
    if (!this.#endings.has(item.id)) return;
    this.#endings.set(item.id, wasRefused(item));
    this.#watch.changed();
  }

  #dialogOf({ method, params }: Request): Dialog | undefined {
    return dialogOf(method, params, { item: this.#items.get(params.itemId), isRemote: this.isRemote });
  }

  #open(request: Request): void {
    const { id, params } = request;
    const dialog = this.#dialogOf(request);
    // The daemon repeats an open request to a client that subscribes again.
    if (!dialog || this.#requests.values().some((each) => each.id === id)) return;
    if (params.threadId !== this.threadId) dialog.onlyShown = "A subagent asks this.";
    const key = crypto.randomUUID();
    this.#requests.set(key, { ...request, dialog });
    this.feed.open({ ...dialog, session: this.threadId, key });
  }

  #close(matches: (request: Request) => boolean): void {
    for (const [key, request] of this.#requests) {
      if (!matches(request)) continue;
      this.#requests.delete(key);
      this.feed.close(key);
    }
    this.#watch.changed();
  }
}
