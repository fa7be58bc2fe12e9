/** The starts and ends of turns that no server has stored yet. They are sent in order, and again on each new connection. */
import type { TurnNews } from "../../core/connection.ts";
import { messageOf } from "../../core/errors.ts";
import { CutOff } from "../../core/rpc/peer.ts";

/** How many are kept while the Inbox is away, and how many characters of text. Past either, the oldest go. */
const KEPT = { count: 200, characters: 8_000_000 };
/** How many may be unanswered. With more than one, a session's last turn arrives before the news that it has gone. */
const MOST_ON_THE_WAY = 8;

function sizeOf({ event }: TurnNews): number {
  return (event.kind === "end" ? event.words : event.kind === "start" && event.typed || "").length;
}

interface TurnQueueOptions {
  /** Throws CutOff while there is no connection. */
  send(news: TurnNews): Promise<void>;
  log(text: string): void;
  onStored(): void;
}

export class TurnQueue {
  readonly #kept = new Set<TurnNews>();
  #characters = 0;
  /** Those that went on the present connection. It is undefined while there is none. */
  #onTheWay?: Set<TurnNews>;

  constructor(readonly options: TurnQueueOptions) {}

  get size(): number {
    return this.#kept.size;
  }

  add(news: TurnNews): void {
    this.#kept.add(news);
    this.#characters += sizeOf(news);
    for (const oldest of this.#kept) {
      if (this.size <= KEPT.count && this.#characters <= KEPT.characters) break;
      this.#remove(oldest);
      this.options.log("dropped a turn, since too many were waiting to be stored");
    }
    this.#sendMore();
  }

  connected(): void {
    this.#onTheWay = new Set();
    this.#sendMore();
  }

  disconnected(): void {
    this.#onTheWay = undefined;
  }

  #remove(news: TurnNews): void {
    if (this.#kept.delete(news)) this.#characters -= sizeOf(news);
  }

  #sendMore(): void {
    const onTheWay = this.#onTheWay;
    for (const news of this.#kept) {
      if (!onTheWay || onTheWay.size >= MOST_ON_THE_WAY) return;
      if (!onTheWay.has(news)) void this.#send(news, onTheWay.add(news));
    }
  }

  async #send(news: TurnNews, onTheWay: Set<TurnNews>): Promise<void> {
    try {
      await this.options.send(news);
    } catch (error) {
      if (error instanceof CutOff) return;
      this.options.log(`the Inbox refused a turn: ${messageOf(error)}`);
    }
    onTheWay.delete(news);
    this.#remove(news);
    this.options.onStored();
    this.#sendMore();
  }
}
