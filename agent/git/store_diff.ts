/** Has git make a diff, and the server store it. */
import type { TreeChanges } from "../../core/sessions/report.ts";
import type { Connection } from "../connection.ts";
import { gitDiff } from "./diff.ts";

export async function storeGitDiff(
  connection: Connection,
  worktree: string,
  revision: string,
  signal: AbortSignal,
): Promise<TreeChanges> {
  const { patch, base, before, warnings } = await gitDiff(worktree, revision, signal);
  if (!patch.length) return { sha256: null, warnings };
  await connection.open();
  const { sha256 } = await connection.request("diff", {
    patch: patch.toBase64(),
    base,
    before: before.map(([path, content]) => [path, content.toBase64()]),
  }, { signal });
  return { sha256, warnings };
}
