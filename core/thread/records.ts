/** The lines of a project's log. One operation is one line, so a crash cannot leave half of it. */
import type {
  Agent,
  AgentAuthor,
  Answer,
  Attachment,
  DeliveryState,
  ParsedQuestion,
  Project,
  Resolver,
} from "../wire.ts";

export const FORMAT_VERSION = 1;
const BODY_FIELD = ',"body":';

export interface SentAnswer {
  message_id: string;
  revision: number;
  answer: Answer;
}

export interface Records {
  /** An agent's message. It names its project and subject, so no other line is needed to read it. */
  message: {
    thread_id: string;
    project: Project;
    subject: string;
    thread_name: string | null;
    reply_to: string | null;
    author: AgentAuthor;
    /** A mark from `idempotencyOf`. */
    idempotency: string | null;
    supersedes: { message_id: string; key: string }[];
    questions: ParsedQuestion[];
    attachments: Attachment[];
    body: string;
  };
  reply: {
    thread_id: string;
    reply_to: string;
    to: Agent[];
    idempotency: string;
    /** The revision of the draft that it used up. */
    draft_revision: number | null;
    answers: SentAnswer[];
    attachments: Attachment[];
    words_at: [number, number];
    body: string;
  };
  /** Every pick of one message, by question key. The line's id is the message's. */
  picks: { thread_id: string; picks: Record<string, { revision: number; answer: Answer | null }> };
  draft: { thread_id: string; revision: number; text: string; attachments: Attachment[] };
  seen: { thread_id: string; seq: number };
  resolution: { thread_id: string; by: Resolver | null };
  /** `addressee` is the session that the reply named; `to` differs once another took it over. */
  delivery: {
    thread_id: string;
    reply_id: string;
    addressee: string;
    to: Agent;
    state: DeliveryState;
    attempt: number;
  };
  /** What a delete leaves: ids, and the marks that keep a retried send from bringing text back. */
  deleted: { thread_ids: string[]; sends: string[] };
}

export type Kind = keyof Records;

export type Line<K extends Kind = Kind> = {
  [Each in K]: { v: number; seq: number; at: string; kind: Each; id: string; record: Records[Each] };
}[K];

/** The `typeof` of each field that the index reads from a record. */
const SHAPES = new Map(
  Object.entries(
    {
      message: {
        thread_id: "string",
        project: "object",
        subject: "string",
        author: "object",
        supersedes: "object",
        questions: "object",
        attachments: "object",
        body: "string",
      },
      reply: {
        thread_id: "string",
        to: "object",
        idempotency: "string",
        answers: "object",
        attachments: "object",
        words_at: "object",
        body: "string",
      },
      picks: { thread_id: "string", picks: "object" },
      draft: { thread_id: "string", revision: "number", text: "string", attachments: "object" },
      seen: { thread_id: "string", seq: "number" },
      resolution: { thread_id: "string" },
      delivery: { thread_id: "string", reply_id: "string", to: "object", state: "string", attempt: "number" },
      deleted: { thread_ids: "object", sends: "object" },
    } satisfies Record<Kind, Record<string, string>>,
  ).map(([kind, shape]) => [kind, Object.entries(shape)]),
);

function hasShape(record: Record<string, unknown>, shape?: [string, string][]): boolean {
  for (const pair of shape ?? []) {
    const value = record[pair[0]];
    if (value === null || typeof value as string !== pair[1]) return false;
  }
  return shape !== undefined;
}

/** The line that a text holds, "newer" when a later release wrote it, or undefined for damage. */
export function parseLine(text: string): Line | "newer" | undefined {
  try {
    const line = JSON.parse(text);
    if (line.v > FORMAT_VERSION) return "newer";
    const whole = line.v === FORMAT_VERSION && Number.isSafeInteger(line.seq) &&
      typeof line.id === "string" &&
      typeof line.at === "string" &&
      hasShape(line.record, SHAPES.get(line.kind));
    return whole ? line : undefined;
  } catch {
    return undefined;
  }
}

/** The body of a post's line, for a search. It is the last field, so the rest need not be parsed. */
export function bodyOf(text: string): string {
  const start = text.indexOf(BODY_FIELD) + BODY_FIELD.length;
  const json = text.slice(start, -"}}".length);
  try {
    return JSON.parse(json);
  } catch {
    // Another program has reformatted the line.
    return JSON.parse(text).record.body;
  }
}
