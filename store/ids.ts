import { createHash } from "node:crypto";
import { ulid } from "ulid";
import type { Idempotency } from "./records.ts";

export function newId(prefix: "msg" | "prj" | "att"): string {
  return `${prefix}_${ulid()}`;
}

/** 96 bits of SHA-256, in hex. */
export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest().toString("hex", 0, 12);
}

export function idempotencyOf(key: string, content: unknown): Idempotency {
  return { key: shortHash(key), content: shortHash(JSON.stringify([key, content])) };
}
