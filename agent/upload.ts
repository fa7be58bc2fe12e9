/** Sends a message's files to the server. They are streams, so they go by HTTP and not on the connection. */
import { basename, dirname, join, relative, sep } from "node:path";
import { requestJson } from "../client/http.ts";
import { ensureRunning } from "../client/lifecycle.ts";
import { DIFF_NAME } from "../core/attachments.ts";
import { InboxError, invalid } from "../core/errors.ts";
import { textOf } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Upload } from "../core/requests.ts";
import { oneLine } from "../core/text.ts";
import type { Blob } from "../core/wire.ts";
import { acrossRestarts } from "./across_restarts.ts";
import { filesOf } from "./attachments.ts";
import type { Connection } from "./connection.ts";
import { documentImages } from "./document_images.ts";
import { WORKTREE } from "./git/revisions.ts";
import { NoDiff } from "./git/run.ts";
import { storeGitDiff } from "./git/store_diff.ts";

function upload(
  dir: string,
  open: () => ReadableStream<Uint8Array>,
  signal: AbortSignal,
): Promise<Blob> {
  // A refused token means that the server changed between the proof and the call.
  const wasCutOff = (error: unknown): boolean =>
    !(error instanceof InboxError) || error.code === "unauthorized";
  return acrossRestarts(signal, wasCutOff, async () => {
    const { url, token } = (await ensureRunning(dir, { signal })).registry;
    return requestJson(`${url}/api/inbox/bridge/blobs`, { secret: token, stream: open(), signal });
  });
}

function refuse(...sentences: string[]): never {
  throw invalid("diff", [...sentences, "Nothing was sent."].filter(Boolean).join(" "));
}

/** A file's path as its agent would write it. */
function pathFrom(worktree: string, path: string): string {
  const inside = relative(worktree, join(Deno.realPathSync(dirname(path)), basename(path)));
  return inside.startsWith(`..${sep}`) ? path : inside;
}

async function diffOf(
  connection: Connection,
  { diff }: Record<string, unknown>,
  worktree: string,
  signal: AbortSignal,
): Promise<{ sha256: string; warnings: string[] } | null> {
  if (!diff) return null;
  const revision = textOf(diff)?.trim();
  if (!revision) {
    throw invalid("diff", "diff is a git revision, such as HEAD, or a range, such as main...HEAD.");
  }
  if (revision.length > LIMITS.name || /\p{Cc}/u.test(revision)) {
    throw invalid(
      "diff",
      "diff names a git revision, such as HEAD, and holds no patch. Inbox asks git for that.",
    );
  }
  const { sha256, warnings } = await storeGitDiff(connection, worktree, { revision }, signal).catch(
    (error) => {
      if (error instanceof NoDiff) refuse(error.message, error.advice);
      throw error;
    },
  );
  if (sha256) return { sha256, warnings };
  const named = oneLine(revision, 100);
  if (revision.endsWith(`..${WORKTREE}`)) refuse(`The diff is empty: nothing changed in ${named}.`);
  return refuse(
    revision.includes("..")
      ? `The diff is empty: nothing changed in ${named}. For work that is not committed, name HEAD.`
      : `The diff is empty: the working tree is the same as ${named}. For committed work, name the revision before it.`,
  );
}

/** Relative paths start in `folder`. */
export async function uploadFiles(
  { dir, connection }: { dir: string; connection: Connection },
  input: Record<string, unknown>,
  { folder, worktree }: { folder: string; worktree: string },
  signal: AbortSignal,
): Promise<{ attachments: Upload[]; warnings: string[] }> {
  const [files, diff] = [filesOf(input, folder), await diffOf(connection, input, worktree, signal)];
  const { images, warnings } = documentImages(files, LIMITS.attachments - files.length - (diff ? 1 : 0));
  const uploaded: Upload[] = [];
  for (const { path, ...named } of [...files, ...images]) {
    const { sha256 } = await upload(dir, () => Deno.openSync(path).readable, signal);
    uploaded.push({ ...named, path: pathFrom(worktree, path), sha256 });
  }
  if (diff) uploaded.push({ name: DIFF_NAME, sha256: diff.sha256 });
  return { attachments: uploaded, warnings: [...warnings, ...diff?.warnings ?? []] };
}
