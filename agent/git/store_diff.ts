/** Has git make a diff, and the server store it. */
import { CutOff } from "../../core/rpc/peer.ts";
import type { TreeChanges } from "../../core/sessions/report.ts";
import { acrossRestarts } from "../across_restarts.ts";
import type { Connection } from "../connection.ts";
import { gitDiff } from "./diff.ts";
import type { Asked } from "./revisions.ts";

export async function storeGitDiff(
  connection: Connection,
  worktree: string,
  asked: Asked,
  signal: AbortSignal,
): Promise<TreeChanges> {
  const { patch, base, before, warnings } = await gitDiff(worktree, asked, signal);
  if (!patch.length) return { sha256: null, warnings };
  const diff = {
    patch: patch.toBase64(),
    base,
    before: before.map(([path, content]): [string, string] => [path, content.toBase64()]),
  };
  const { sha256 } = await acrossRestarts(signal, (error) => error instanceof CutOff, async () => {
    await connection.open();
    return connection.request("diff", diff, { signal });
  });
  return { sha256, warnings };
}
