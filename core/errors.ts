/** Every error code, with its HTTP status. */
const STATUS = {
  unauthorized: 401,
  forbidden_host: 403,
  origin_not_allowed: 403,
  cross_origin: 403,
  message_not_found: 404,
  thread_not_found: 404,
  project_not_found: 404,
  question_not_found: 404,
  session_not_found: 404,
  decision_not_found: 404,
  machine_not_found: 404,
  device_not_found: 404,
  not_found: 404,
  method_not_allowed: 405,
  session_mismatch: 409,
  question_revision_conflict: 409,
  draft_revision_conflict: 409,
  question_already_sent: 409,
  question_superseded: 409,
  thread_resolved: 409,
  thread_changed: 409,
  session_changed: 409,
  idempotency_key_reused: 409,
  prompt_gone: 409,
  prompt_not_answerable: 409,
  not_supported: 409,
  start_failed: 409,
  too_large: 413,
  validation_error: 422,
  internal_error: 500,
  bad_answer: 502,
  machine_unreachable: 503,
  inbox_stopped: 503,
  inbox_unavailable: 503,
  write_failed: 507,
} as const;

export type ErrorCode = keyof typeof STATUS;
export const ERROR_CODES = Object.keys(STATUS) as ErrorCode[];

/** After one of these errors, the caller cannot know whether its write was made. */
export const NO_ANSWER: readonly ErrorCode[] = ["inbox_unavailable", "machine_unreachable", "bad_answer"];

/** An error as a route sends it. */
export interface ErrorBody {
  error: string;
  code: ErrorCode;
  [detail: string]: unknown;
}

/** The one error type. Its message says what to do next. */
export class InboxError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  static fromBody({ error, code, ...details }: ErrorBody): InboxError {
    return new InboxError(code, error, details);
  }

  get status(): (typeof STATUS)[ErrorCode] {
    return STATUS[this.code];
  }

  toJSON(): ErrorBody {
    return { error: this.message, code: this.code, ...this.details };
  }
}

export function invalid(field: string, message: string): InboxError {
  return new InboxError("validation_error", message, { field });
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is InboxError {
  return error instanceof InboxError && codes.includes(error.code);
}

/** An error's message, with that of its cause. If a clean-up failed too, both errors are named. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if ("suppressed" in error && "error" in error) {
    return `${messageOf(error.suppressed)}; and then: ${messageOf(error.error)}`;
  }
  const cause = error.cause === undefined ? "" : messageOf(error.cause);
  return error.message.includes(cause) ? error.message : `${error.message} (${cause})`;
}
