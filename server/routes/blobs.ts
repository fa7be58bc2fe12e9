/** Attached files going in and out, as streams. */
import { invalid } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import type { Blob } from "../../core/wire.ts";
import { putBlob, streamBlob } from "../../store/blobs.ts";
import { DOWNLOAD_HEADERS } from "../headers.ts";
import type { Call, Operations } from "./operation.ts";

async function* chunksOf(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  try {
    yield* body?.values({ preventCancel: true }) ?? [];
  } catch {
    throw invalid("body", "The upload was cut off.");
  }
}

function upload({ inbox, http }: Pick<Call, "inbox" | "http">): Promise<Blob> {
  checkAttachmentSize("The file", Number(http.req.header("content-length") ?? 0));
  return putBlob(inbox.writer, chunksOf(http.req.raw.body));
}

export const blobOperations = {
  "POST /blobs": upload,
  "POST /bridge/blobs": upload,
  async "GET /blobs/:sha256"({ inbox, params, http }) {
    const bytes = streamBlob(inbox.dir, params.sha256);
    if (http.req.method !== "HEAD") return http.body(bytes, 200, DOWNLOAD_HEADERS);
    // Hono answers HEAD from this route too, and would never close the file.
    await bytes.cancel();
    return http.body(null);
  },
} satisfies Partial<Operations>;
