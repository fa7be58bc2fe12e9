import { createHash } from "node:crypto";
import { ulid } from "ulid";

export function newId(prefix: "msg" | "att" | "dec"): string {
  return `${prefix}_${ulid()}`;
}

/** 96 bits of SHA-256, in hex. */
export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest().toString("hex", 0, 12);
}

/** A project's id follows from its root, so that it has one before anything is stored. Older projects keep theirs. */
export function projectIdOf(root: string): string {
  return `prj_${shortHash(root).toUpperCase()}`;
}

const CONVERSATION = "cnv_";

/** The id of the conversation of the live session with that id, which is the short hash of the host's own. */
export function conversationIdOf(sessionId: string): string {
  return CONVERSATION + sessionId.toUpperCase();
}

/** Undoes `conversationIdOf`. It is undefined for any other id. */
export function sessionIdOf(threadId: string): string | undefined {
  return threadId.startsWith(CONVERSATION) ? threadId.slice(CONVERSATION.length).toLowerCase() : undefined;
}

/** The id of a line of a turn. `key` is the host's own id for it, or for a cut-off the seq of what it cuts off. */
export function turnIdOf(session: string, edge: "start" | "end" | "cut_off", key: string): string {
  return `trn_${shortHash(JSON.stringify([session, edge, key])).toUpperCase()}`;
}

/** What is stored of a send: a hash of its idempotency key, then one of what was sent with it. */
export function idempotencyOf(key: string, content: unknown): string {
  return `${shortHash(key)}.${shortHash(JSON.stringify([key, content]))}`;
}

export function keyHashOf(idempotency: string): string {
  return idempotency.slice(0, idempotency.indexOf("."));
}

/** A thread's name counts within one worktree. */
export function threadNameHash(worktree: string, name: string): string {
  return shortHash(`${worktree}\n${name}`);
}
