/** Attached files going in and out, as streams. */
import { Hono } from "hono";
import { invalid } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import { openBlob, putBlob } from "../../store/blobs.ts";
import type { Instance } from "../instance.ts";

/** Each chunk is freed once it has been used. Left to the collector, they would add up to the whole file. */
async function* chunksOf(body: ReadableStream<Uint8Array<ArrayBuffer>> | null): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
      yield chunk;
      chunk.buffer.transfer(0);
    }
  } catch {
    throw invalid("body", "The upload was cut off.");
  }
}

export function uploadRoutes({ store }: Instance): Hono {
  return new Hono().post("/blobs", async (c) => {
    checkAttachmentSize("The file", Number(c.req.header("content-length") ?? 0));
    return c.json(await putBlob(store, chunksOf(c.req.raw.body)));
  });
}

export function downloadRoutes({ store }: Instance): Hono {
  return new Hono().get("/blobs/:sha256", (c) => {
    const file = openBlob(store, c.req.param("sha256"));
    // Hono answers HEAD from this route too, and would never close the file.
    if (c.req.method === "HEAD") return file.close(), c.body(null);
    // Whatever it holds, no browser runs it in the Inbox's origin.
    return c.body(file.readable, 200, {
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
      "content-security-policy": "default-src 'none'; sandbox",
    });
  });
}
