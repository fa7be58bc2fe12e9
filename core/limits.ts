import { InboxError } from "./errors.ts";

const MIB = 1024 * 1024;

export const LIMITS = {
  textBytes: MIB,
  /** One request or stdio line. JSON can take six bytes for one byte of text. */
  requestBytes: 7 * MIB,
  /** One line between two of Inbox's own processes on a machine. It may hold many replies, or all of a session's dialogs. */
  ownLineBytes: 128 * MIB,
  questions: 100,
  choices: 100,
  attachments: 20,
  attachmentBytes: 25 * MIB,
  /** Of a diff or a text that is shown by line. */
  lines: 500_000,
  comments: 500,
  /** Characters. */
  decision: 1_000,
  /** Characters in a subject, a name, an id, a key or a search. */
  name: 500,
  path: 4096,
  waitSeconds: 50,
  /** Of one session: its open dialogs, the abilities that it lacks, and the characters of its last words. */
  dialogs: 20,
  lacks: 10,
  lastWords: 4_000,
  /** The steps that are kept of a turn, and the characters that are kept of each one's input and of its output. */
  steps: 200,
  stepText: 2_000,
  /** Of one session: its commands, and its usage limits. */
  commands: 500,
  usageLimits: 10,
  /** Characters of a host's error. */
  turnError: 4_000,
  /** Sessions in one page of changes. */
  sessionChanges: 100,
  /** Posts that one request unfolds. */
  unfolded: 100,
  /** Of another machine: one answer in JSON, and its live sessions that are listed. */
  farAnswerBytes: 32 * MIB,
  farSessions: 500,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

export function tooLarge(what: string, limit: string, advice = "Send less."): InboxError {
  return new InboxError("too_large", `${what} is over the limit of ${limit}. ${advice}`, { limit });
}

export function checkTextSize(what: string, text: string): void {
  if (new TextEncoder().encode(text).length > LIMITS.textBytes) {
    throw tooLarge(what, mebibytes(LIMITS.textBytes), "Shorten it.");
  }
}

export function tooLargeFile(what: string, advice = "Attach a smaller one."): InboxError {
  return tooLarge(what, mebibytes(LIMITS.attachmentBytes), advice);
}

export function checkAttachmentSize(what: string, bytes: number, advice?: string): void {
  if (bytes > LIMITS.attachmentBytes) throw tooLargeFile(what, advice);
}

export function checkAttachmentCount(count: number): void {
  if (count > LIMITS.attachments) {
    throw tooLarge("The message", `${LIMITS.attachments} attachments`, "Attach fewer.");
  }
}
