import QuickLRU from "quick-lru";
import type { DeliveryFacts, ReplyState } from "../core/thread/state.ts";
import type { HostAbilities } from "../core/sessions/abilities.ts";
import { Watch } from "../core/watch.ts";
import type { Row } from "../core/wire.ts";
import { Decisions } from "../store/decisions.ts";
import { History } from "../store/history/history.ts";
import type { Index } from "../store/history/index/queries.ts";
import type { Writer } from "../store/writer.ts";
import { PendingWrites } from "./conversations/pending_writes.ts";
import { standingOf } from "./conversations/standing.ts";
import { ClaimKeeper } from "./delivery/claim_keeper.ts";
import { Holds } from "./delivery/holds.ts";
import type { Outline } from "./reviews/outline.ts";
import { Presence } from "./sessions/presence.ts";
import { ReportedSessions } from "./sessions/reported_sessions.ts";

/** The part of a row that has to be read from the log, since the index holds no text. */
export type RowText = Pick<Row, "project" | "subject" | "author" | "questions" | "last_line" | "turn">;

/** What every operation works on: the stored history, and what is known only while the server runs. */
export class Inbox implements Disposable {
  /** Wakes whoever waits for a change. A change names the ids of the threads and sessions that it touches. */
  readonly watch: Watch = new Watch();
  readonly presence: Presence = new Presence(this.watch, () => this.history.lastSeq);
  readonly live: ReportedSessions;
  readonly holds: Holds = new Holds(this.watch);
  /** The steps of deliveries that a full disk kept from being written, by the id of their line. */
  readonly unsavedDeliveries: Map<string, { reply: ReplyState; facts: DeliveryFacts }> = new Map();
  /** The replies that `/mcp` has lately returned, as a reply's id and a session. The next wait's cursor confirms them. */
  readonly returnedToDirect: QuickLRU<string, true> = new QuickLRU({ maxSize: 1_000 });
  /** Caches the text of rows by thread id, so that a list does not read their lines each time. */
  readonly rowTexts: QuickLRU<string, RowText> = new QuickLRU({ maxSize: 1_000 });
  /** Caches which lines each attachment has, by its id, so that a new comment is checked without reading the file. */
  readonly outlines: QuickLRU<string, Outline> = new QuickLRU({ maxSize: 20 });
  /** The hash of the snapshot that was taken last, by the id of its conversation. */
  readonly lastSnapshots: QuickLRU<string, string> = new QuickLRU({ maxSize: 1_000 });
  readonly pendingWrites: PendingWrites;
  readonly claims: ClaimKeeper;
  readonly history: History;
  readonly index: Index;
  readonly decisions: Decisions;

  /** `log` writes to inbox.log, so it is never given anybody's text. */
  constructor(
    readonly writer: Writer,
    readonly log: (text: string) => void,
    readonly hosts: HostAbilities = new Map(),
  ) {
    this.live = new ReportedSessions(
      this.watch,
      this.presence,
      hosts,
      (report) => standingOf(this.history, report),
    );
    this.pendingWrites = new PendingWrites(log);
    this.claims = new ClaimKeeper(writer.dir, this.watch, log);
    this.history = new History(writer, {
      log,
      changed: (threadId, sessions = []) => {
        if (threadId) this.rowTexts.delete(threadId);
        else this.rowTexts.clear();
        if (threadId && sessions.length) this.#openClaimsOfNewReply(threadId);
        this.live.historyChanged(threadId);
        this.watch.changed(threadId ? [threadId, ...sessions] : undefined);
      },
    });
    this.index = this.history.index;
    this.decisions = new Decisions(writer, () => this.watch.changed([]), log);
  }

  get dir(): string {
    return this.writer.dir;
  }

  [Symbol.dispose](): void {
    this.pendingWrites[Symbol.dispose]();
    this.claims[Symbol.dispose]();
    this.history[Symbol.dispose]();
  }

  /**
   * If the line just written is a reply, marks its claims as pending before any wait or courier looks. A reply with no
   * claim would be delivered as a possible repeat.
   */
  #openClaimsOfNewReply(threadId: string): void {
    for (const { id, deliveries } of this.index.replies(threadId, this.index.highestSeq() - 1)) {
      for (const { to, attempt } of deliveries) {
        this.claims.open({ session: to.session, reply_id: id, attempt }, "pending");
      }
    }
  }
}
