/**
 * The tools as a client lists them. They are plain data, so that a shim can list them before the Inbox has started.
 * The server checks each call against the same fields.
 */
import { LIMITS } from "../limits.ts";

/** A JSON Schema. */
export interface Field {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  /** Marks a field that holds a post's id, or words to search for. `tools/list` leaves this out. */
  holds?: "id" | "words";
  enum?: readonly string[];
  items?: Field;
  maxLength?: number;
  maxItems?: number;
  minimum?: number;
  maximum?: number;
}

export interface ToolSpec {
  name: string;
  description: string;
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; idempotentHint?: boolean };
  fields: Record<string, Field>;
  required: readonly string[];
}

const NAME = { type: "string", maxLength: LIMITS.name } as const;
const ID = { ...NAME, holds: "id" } as const;
const WORDS = { ...NAME, holds: "words" } as const;
const PATH = { type: "string", maxLength: LIMITS.path } as const;

export const INSTRUCTIONS =
  `Inbox is where the person you work for answers their agents' questions. They run several agents and may not be watching this conversation.

For what you want decided or reviewed, use send_message, and keep working on whatever does not depend on it. They also read your last words of each turn, so send no report of what those say.

Only the person can answer. Silence, a skip and a resolved thread are not approval.`;

/** Every tool takes these too. */
export const CALLER_FIELDS = {
  project_path: { ...PATH, description: "Default: working folder" },
  agent_session: { ...NAME, description: "Leave out" },
  agent_name: NAME,
  agent_host: NAME,
} as const;

export const SEND_MESSAGE = {
  name: "send_message",
  description:
    `Ask the person for a decision or a review, in their Inbox. It returns at once, and its result says how the reply reaches you. Do not guess the answer. Settle small, reversible things yourself. Never send secrets.

They read it cold, between other work: say what you are doing, what you found and what each choice costs. Put related questions in one message, each in a block:

:::question
Which queue should the import worker use?

It retries failed rows. Expect 50 jobs a minute.

Stopped: the import cannot run without one
Holds up: staging deploy; release notes

- [ ] Redis — already in the stack
- [ ] SQS — nothing to operate

Recommended: Redis
:::

The first line is the prompt. :::question takes one choice, :::question-multi several, :::question-text free text. The person can always write their own answer, so add no "Other". Write Stopped only if you can do nothing else, and Holds up for the work that waits. For a lasting preference, add the line "Decision: when answered", and they may keep it. Show rather than describe: a local image, ![label](path.png), is attached by itself, also as a choice.

For a review, pass diff or attach the plan. They comment on lines, and pick Approve or Request changes. Chapters guide them through a diff:

:::chapter Retries
Check the upper bound.
- src/retry.ts
:::

:::review
Merge the backoff?
:::

To replace or withdraw a question, pass its message as reply_to, and supersedes: ["msg_…/Q2"]. Otherwise they still answer the old one.`,
  annotations: { readOnlyHint: false, destructiveHint: false },
  fields: {
    body: { type: "string", description: "Markdown, with any question blocks" },
    subject: { ...NAME, description: "Of a new thread. Default: the first prompt" },
    reply_to: { ...ID, description: "A message id, to continue its thread" },
    thread: { ...NAME, description: "Any name, to continue the open thread of that name or start it" },
    idempotency_key: { ...NAME, description: "A repeat with this key is stored once" },
    supersedes: {
      type: "array",
      items: NAME,
      maxItems: 1000,
      description: "Open questions to withdraw: MESSAGE_ID/Q2, or MESSAGE_ID for all",
    },
    attachments: {
      type: "array",
      items: PATH,
      description: "Paths of screenshots, plans or other files to show",
    },
    diff: {
      ...NAME,
      description:
        "A git revision, such as HEAD, to show the working tree's changes since; or A..B, or main...WORKTREE",
    },
  },
  required: ["body"],
} as const satisfies ToolSpec;

export const READ_THREAD = {
  name: "read_thread",
  description:
    "Read an Inbox thread: recent messages whole, older ones a line each. With no id, list or search this project's threads with their answers.",
  annotations: { readOnlyHint: true },
  fields: {
    thread_id: ID,
    message_id: { ...ID, description: "Or a message, to read its thread with it whole" },
    offset: { type: "integer", minimum: 0, description: "Read on in a long message" },
    after: { ...NAME, description: 'Read on after this message id or cursor; "0" is the start' },
    limit: { type: "integer", minimum: 1, maximum: 100, description: "Whole messages, or threads" },
    asked_by: { type: "string", enum: ["me", "anyone"], description: "Default: me, or anyone with a query" },
    include_resolved: { type: "boolean" },
    query: { ...WORDS, description: "Words to find in subjects and bodies" },
  },
  required: [],
} as const satisfies ToolSpec;

export const RESOLVE_MESSAGE = {
  name: "resolve_message",
  description:
    "Close an Inbox thread once its matter is done or no longer needs the person. Its open questions close unanswered. A new message reopens it, but not them.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  fields: {
    message_id: { ...ID, description: "Any message of the thread" },
    resolved: { type: "boolean", description: "false reopens" },
  },
  required: ["message_id"],
} as const satisfies ToolSpec;

export const WAIT_FOR_REPLY = {
  name: "wait_for_reply",
  description:
    `Wait for the person's reply in the Inbox. It returns as soon as there is one, also one sent earlier, or with status "waiting" after up to ${LIMITS.waitSeconds} s. No reply is lost between calls. ` +
    "Call it when you have nothing else to do, unless send_message said that the reply arrives by itself. " +
    "After about five empty waits, say that your question is in the Inbox and end your turn.",
  // A wait records deliveries and can take replies over, so it is not read-only.
  annotations: { readOnlyHint: false, destructiveHint: false },
  // A wrong id is refused here: left out, it would wait for another thread's reply.
  fields: {
    thread_id: { ...NAME, description: "Default: any reply to you" },
    message_id: { ...NAME, description: "Or any message of the thread" },
    cursor: { type: "integer", minimum: 0, description: "From the last result" },
    timeout_seconds: { type: "number", description: `1 to ${LIMITS.waitSeconds}, the default` },
  },
  required: [],
} as const satisfies ToolSpec;

export const LIST_DECISIONS = {
  name: "list_decisions",
  description:
    "The preferences that the person chose to keep for this project. Look before you ask. None is permission.",
  annotations: { readOnlyHint: true },
  fields: { query: WORDS },
  required: [],
} as const satisfies ToolSpec;

/** How long a wait lasts that asks for that many seconds. */
export function waitSeconds(asked: number = LIMITS.waitSeconds): number {
  return Math.max(1, Math.min(asked, LIMITS.waitSeconds));
}

/** A field without its limits, since every model request pays for the list. */
function listed({ type, description, enum: values, items }: Field): object {
  return { type, description, enum: values, items: items && listed(items) };
}

export const SPECS: readonly ToolSpec[] = [
  SEND_MESSAGE,
  READ_THREAD,
  RESOLVE_MESSAGE,
  WAIT_FOR_REPLY,
  LIST_DECISIONS,
];

/** The result of `tools/list`. */
export const TOOL_LIST = {
  tools: SPECS.map(({ name, description, annotations, fields, required }) => ({
    name,
    description,
    inputSchema: {
      type: "object" as const,
      properties: Object.fromEntries(
        Object.entries<Field>({ ...fields, ...CALLER_FIELDS }).map(([key, field]) => [key, listed(field)]),
      ),
      required: required.length ? [...required] : undefined,
    },
    annotations: { ...annotations, openWorldHint: false },
    // Claude Code otherwise hides the tool behind its tool search.
    _meta: { "anthropic/alwaysLoad": true },
  })),
};
