/** Copilot's events as the starts and ends of turns. A subagent's are no part of them. */
import type { TurnEnd } from "../../agent/sessions/protocol.ts";
import type { ShimClient } from "../shim_client.ts";
import { type HostEvent, onOwn, type Session } from "./api.ts";

/** The session goes idle within this many milliseconds of its agent, unless it has background work. */
const IDLE_DELAY = 500;

/** What is known of a turn before its end. */
type Progress = Pick<TurnEnd, "words" | "error" | "resetsAt">;

export class Turns {
  /** Set while the agent is in a turn. */
  #turn?: Progress;
  /** The last turn has ended with background work still running. */
  #continues = false;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly session: Session, readonly shim: ShimClient) {
    onOwn(session, "user.message", (event) => this.#takeMessage(event));
    onOwn(session, "assistant.turn_start", ({ id }) => this.#goOn(id));
    onOwn(session, "assistant.message", ({ data: { content, chunkIndex } }) => {
      if (content) this.#say(chunkIndex ? `${this.#turn?.words}${content}` : content);
    });
    onOwn(session, "session.task_complete", ({ data: { summary } }) => summary && this.#say(summary));
    onOwn(session, "session.error", ({ id, data: { message, originatingMessageId } }) => {
      // A request can fail before its message is reported.
      if (originatingMessageId && !this.#turn) this.#goOn(id);
      if (this.#turn) this.#turn.error = message;
    });
    onOwn(session, "auto_mode_switch.requested", ({ data: { retryAfterSeconds } }) => {
      if (!this.#turn || !retryAfterSeconds) return;
      this.#turn.resetsAt = new Date(Date.now() + retryAfterSeconds * 1_000).toISOString();
    });
    onOwn(session, "assistant.idle", ({ id, data: { aborted } }) => {
      if (aborted || this.#turn?.error) return this.#end(id, { aborted });
      clearTimeout(this.#idleTimer);
      this.#idleTimer = setTimeout(() => this.#end(id, { continues: true }), IDLE_DELAY);
    });
    onOwn(session, "session.idle", ({ id, data: { aborted } }) => {
      if (this.#continues) this.#turn ??= { words: "" };
      this.#end(id, { aborted });
      shim.tell(session.sessionId, "idle");
    });
    onOwn(session, "session.compaction_start", () => shim.tell(session.sessionId, "busy"));
    // No idle event follows a compaction that the person asked for.
    onOwn(session, "session.compaction_complete", () => {
      if (!this.#turn && !this.#continues) shim.tell(session.sessionId, "idle");
    });
  }

  /** Joins a turn that began before the extension was loaded. */
  async catchUp(): Promise<void> {
    const { session } = this;
    const isMissing = async (): Promise<boolean> =>
      (await session.rpc.metadata.isProcessing()).processing && !this.#turn;
    if (!await isMissing()) return;
    const message = (await session.getEvents()).findLast(({ type, agentId }) =>
      type === "user.message" && !agentId
    );
    if (message && await isMissing()) this.#takeMessage(message);
  }

  #takeMessage({ id, data }: HostEvent<"user.message">): void {
    const { shim, session: { sessionId } } = this;
    const { content, source = "user", delivery, messageId = id, isAutopilotContinuation } = data;
    const isPersons = source === "user" && !isAutopilotContinuation;
    // A queued message begins its turn with no idle event after the one before.
    if (isPersons && delivery !== "steering") this.#end(id, {});
    const isTyped = isPersons && !shim.isWake(sessionId, content);
    this.#turn ??= { words: "" };
    shim.startTurn(sessionId, { id: messageId, typed: isTyped ? content : undefined });
    this.#goOn(id);
    shim.saw(sessionId, content);
  }

  /** The agent is at work. With no message before it, Copilot began the turn itself, as when background work ends. */
  #goOn(id: string): void {
    const { shim, session: { sessionId } } = this;
    clearTimeout(this.#idleTimer);
    if (!this.#turn) shim.startTurn(sessionId, { id });
    // A turn that goes on has got past its error.
    this.#turn = { words: this.#turn?.words ?? "" };
    shim.tell(sessionId, "busy");
  }

  #say(words: string): void {
    this.#turn &&= { words };
  }

  #end(id: string, { aborted, continues = false }: { aborted?: boolean; continues?: boolean }): void {
    clearTimeout(this.#idleTimer);
    if (!this.#turn) return;
    const outcome = aborted ? "interrupted" : this.#turn.error ? "failed" : "finished";
    this.shim.endTurn(this.session.sessionId, { ...this.#turn, id, outcome, continues });
    [this.#turn, this.#continues] = [undefined, continues];
  }
}
