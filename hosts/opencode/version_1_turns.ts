/** OpenCode 1 has no event for a turn, so its start and its end are read from a session's status, messages and errors. */
import { randomUUID } from "node:crypto";
import type { Tokens } from "./tokens.ts";
import { type Ending, timeAfter, type Turns } from "./turns.ts";

export interface Failure {
  name: string;
  data?: { message?: string; responseHeaders?: Record<string, string> };
}

export interface MessageInfo {
  id: string;
  role?: string;
  /** Of a message of the model: it is a compaction's summary, and no word to the person. */
  summary?: unknown;
  time?: { completed?: number };
  finish?: string;
  providerID?: string;
  modelID?: string;
  tokens?: Tokens;
  error?: Failure;
}

interface Run {
  /** A message that OpenCode wrote in the person's place. It may want no answer, so it alone starts no turn. */
  syntheticId?: string;
  /** The model's latest message. */
  answer?: MessageInfo;
  failure?: Failure;
  /** The next `idle` comes before the run has stopped. */
  idlesEarly?: boolean;
}

function resetTime(headers: Record<string, string> = {}): string | undefined {
  const after = headers["retry-after"] ?? "";
  return timeAfter(
    parseFloat(headers["retry-after-ms"] ?? "") || Number(after) * 1_000 || Date.parse(after) - Date.now(),
  );
}

function endingOf({ answer, failure = answer?.error }: Run): Ending {
  const id = answer?.id ?? randomUUID();
  if (failure && failure.name !== "MessageAbortedError") {
    const { message = failure.name, responseHeaders } = failure.data ?? {};
    return { id, outcome: "failed", error: message, resetsAt: resetTime(responseHeaders) };
  }
  // A run stops at a tool call only when the person has refused it.
  return { id, outcome: failure || answer?.finish === "tool-calls" ? "interrupted" : "finished" };
}

export class Runs {
  readonly #runs = new Map<string, Run>();

  constructor(readonly turns: Turns) {}

  synthetic(session: string, id: string): void {
    this.#runOf(session).syntheticId = id;
  }

  busy(session: string): void {
    const { syntheticId } = this.#runOf(session);
    if (syntheticId) this.turns.start(session, { id: syntheticId });
    this.turns.busy(session);
  }

  message(session: string, info: MessageInfo): void {
    // A fork tells of each message that it copies.
    if (info.role !== "assistant" || !this.turns.isBusy(session)) return;
    const run = this.#runOf(session);
    // The run has got over its error, as it does by compacting a full context.
    if (run.answer?.id !== info.id) run.failure = undefined;
    if (info.time?.completed) run.idlesEarly = false;
    run.answer = info;
  }

  text(session: string, message: string, part: string, text: string): void {
    const answer = this.#runs.get(session)?.answer;
    if (answer?.id === message && !answer.summary) this.turns.said(session, { message, part, text });
  }

  failed(session: string, failure: Failure): void {
    if (!this.turns.isBusy(session)) return;
    const run = this.#runOf(session);
    run.failure ??= failure;
    run.idlesEarly = run.answer && !run.answer.time?.completed;
  }

  /**
   * After an error OpenCode says `idle` twice: at once, and when its run has stopped. It stores a prompt that comes between
   * the two, and never answers it. So only the second counts, or a wake would be lost.
   */
  idle(session: string): void {
    const run = this.#runOf(session);
    if (run.idlesEarly) return void (run.idlesEarly = false);
    this.#runs.delete(session);
    this.turns.end(session, endingOf(run));
  }

  #runOf(session: string): Run {
    const run = this.#runs.get(session) ?? {};
    this.#runs.set(session, run);
    return run;
  }
}
