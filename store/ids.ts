import { createHash } from "node:crypto";
import { ulid } from "ulid";

export function newId(prefix: "msg" | "prj" | "att" | "dec"): string {
  return `${prefix}_${ulid()}`;
}

/** 96 bits of SHA-256, in hex. */
export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest().toString("hex", 0, 12);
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
