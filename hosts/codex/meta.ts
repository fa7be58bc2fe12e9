import type { SessionHints } from "../../agent/host_profile.ts";
import { fieldsOf, textOf } from "../../core/input.ts";

/** `threadId` may be a subagent's, which ends with its task and takes no queued message. `sessionId` is its root. */
export function readMeta(meta: Record<string, unknown>): SessionHints {
  const trigger = fieldsOf(meta["x-codex-turn-metadata"]).turn_trigger;
  return {
    session: textOf(meta.sessionId) ?? textOf(meta.threadId),
    lasting: trigger === undefined ? undefined : trigger !== "exec",
  };
}
