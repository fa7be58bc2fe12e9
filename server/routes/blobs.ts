/** Attached files going in and out, as streams. */
import { Hono } from "hono";
import { invalid } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import { openBlob, putBlob } from "../../store/blobs.ts";
import { DOWNLOAD_HEADERS, downloadPolicy } from "../headers.ts";
import type { Instance } from "../instance.ts";

async function* chunksOf(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  try {
    yield* body?.values({ preventCancel: true }) ?? [];
  } catch {
    throw invalid("body", "The upload was cut off.");
  }
}

export function uploadRoutes({ inbox }: Instance): Hono {
  return new Hono().post("/blobs", async (c) => {
    checkAttachmentSize("The file", Number(c.req.header("content-length") ?? 0));
    return c.json(await putBlob(inbox.writer, chunksOf(c.req.raw.body)));
  });
}

export function downloadRoutes({ inbox }: Instance): Hono {
  return new Hono().get("/blobs/:sha256", downloadPolicy, (c) => {
    const file = openBlob(inbox.dir, c.req.param("sha256"));
    // Hono answers HEAD from this route too, and would never close the file.
    if (c.req.method === "HEAD") {
      file.close();
      return c.body(null);
    }
    return c.body(file.readable, 200, DOWNLOAD_HEADERS);
  });
}
