/**
 * OpenCode 2 runs one copy of the plugin for each folder, and only that copy sees the tool calls there and can answer for
 * them. So a session that moves is handed over to the copy in its new folder, which may start only after the move.
 */
import type { Sessions } from "./sessions.ts";

interface Shared {
  /** By folder. */
  copies: Map<string, Sessions>;
  /** The sessions that have moved, and are still listed by the copy that they left. */
  moving: Map<string, { from: Sessions; folder: string }>;
}

/** The copies share a process, but no module. */
const { copies, moving } = (globalThis as Record<symbol, Shared | undefined>)[Symbol.for("inbox.moves")] ??= {
  copies: new Map(),
  moving: new Map(),
} as Shared;

/**
 * A copy that has just started could miss the end of a turn. So a session that is working is handed over only
 * `beforeRequest`, when its turn still has a request to the model ahead of it.
 */
export function handOver(session: string, { beforeRequest = false } = {}): void {
  const move = moving.get(session);
  const to = move && copies.get(move.folder);
  if (!move || !to || (move.from.turns.isBusy(session) && !beforeRequest)) return;
  moving.delete(session);
  if (to !== move.from && move.from.has(session)) move.from.passOn(session, to);
}

export function moved(from: Sessions, session: string, folder: string): void {
  if (!from.has(session)) return;
  from.shim.describe(session, { cwd: folder });
  moving.set(session, { from, folder });
  handOver(session);
}

/** Takes the sessions that move to this copy's folder, until the returned function is called. */
export function receiveMoves(sessions: Sessions): () => void {
  const folder = sessions.place.cwd;
  copies.set(folder, sessions);
  for (const session of moving.keys()) handOver(session);
  return () => void (copies.get(folder) === sessions && copies.delete(folder));
}
