/** Sends a message's files to the server. They are streams, so they go by HTTP and not on the connection. */
import { requestJson } from "../client/http.ts";
import { ensureRunning } from "../client/lifecycle.ts";
import { InboxError } from "../core/errors.ts";
import type { Upload } from "../core/requests.ts";
import type { Blob } from "../core/wire.ts";
import { filesOf } from "./attachments.ts";

const MOST_TRIES = 5;

async function uploadFile(dir: string, path: string, signal: AbortSignal): Promise<Blob> {
  for (let tries = 1;; tries++) {
    const { url, token } = (await ensureRunning(dir, { signal })).registry;
    const stream = Deno.openSync(path).readable;
    try {
      return await requestJson(`${url}/api/inbox/bridge/blobs`, { secret: token, stream, signal });
    } catch (error) {
      // A refused token means that the server changed between the proof and the call.
      const wasCutOff = !(error instanceof InboxError) || error.code === "unauthorized";
      if (!wasCutOff || signal.aborted || tries === MOST_TRIES) throw error;
    }
  }
}

export async function uploadFiles(
  dir: string,
  input: Record<string, unknown>,
  folder: string,
  signal: AbortSignal,
): Promise<Upload[]> {
  const uploaded: Upload[] = [];
  for (const { path, ...named } of filesOf(input, folder)) {
    uploaded.push({ ...named, sha256: (await uploadFile(dir, path, signal)).sha256 });
  }
  return uploaded;
}
