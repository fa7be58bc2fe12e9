/** The starts, as they are kept in memory and on disk. */
import { messageOf } from "../../core/errors.ts";
import { tooLarge } from "../../core/limits.ts";
import { readStarts, type StoredStart, writeStarts } from "../../store/starts.ts";
import type { Inbox } from "../inbox.ts";

/** The watch's topic for every change here. */
export const STARTS = "starts";

/** How many starts may wait to become live, and how many are remembered after they have. */
const MOST = { pending: 50, live: 200 };

export class StartList {
  /** Grows with every change. */
  version = 0;
  /** Oldest first. */
  all: StoredStart[];

  constructor(readonly inbox: Inbox) {
    this.all = readStarts(inbox.dir);
  }

  get pending(): StoredStart[] {
    return this.all.filter(({ state }) => state !== "live");
  }

  /** It is on disk before anything is run for it. */
  add(start: StoredStart): void {
    if (this.pending.length >= MOST.pending) {
      throw tooLarge("The list of starts", `${MOST.pending} that are not live`, "Cancel some.");
    }
    const forgotten = this.all.filter(({ state }) => state === "live").slice(0, -MOST.live);
    const all = [...this.all.filter((each) => !forgotten.includes(each)), start];
    this.inbox.writer.write(() => writeStarts(this.inbox.dir, all), "Nothing was started");
    this.all = all;
    this.#changed();
  }

  update(start: StoredStart, change: Partial<StoredStart>): void {
    Object.assign(start, change);
    this.#save();
  }

  /** A screen can change many times a second, and is read again after a restart, so this saves nothing. */
  show(start: StoredStart, screen: string): void {
    start.screen = screen;
    this.#changed();
  }

  remove(start: StoredStart): void {
    this.all = this.all.filter((each) => each !== start);
    this.#save();
  }

  /** The change has happened whether or not it can be saved. After a restart, the terminal shows how far the start had come. */
  #save(): void {
    try {
      this.inbox.writer.write(() => writeStarts(this.inbox.dir, this.all));
    } catch (error) {
      this.inbox.log(`failed to save the starts: ${messageOf(error)}`);
    }
    this.#changed();
  }

  #changed(): void {
    this.version++;
    this.inbox.watch.changed([STARTS]);
  }
}
