/** Attached files going in and out, as streams. */
import { Hono } from "hono";
import { invalid } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import { openBlob, putBlob } from "../../store/blobs.ts";
import { downloadPolicy } from "../headers.ts";
import type { Instance } from "../instance.ts";

const CHUNK_BYTES = 64 * 1024;

/** Reads a body through one buffer, so that an upload of any size needs no more memory than that. */
async function* chunksOf(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(CHUNK_BYTES); reader;) {
    const { done, value } = await reader.read(new Uint8Array(buffer)).catch(() => {
      throw invalid("body", "The upload was cut off.");
    });
    if (done) return;
    yield value;
    buffer = value.buffer;
  }
}

export function uploadRoutes({ store }: Instance): Hono {
  return new Hono().post("/blobs", async (c) => {
    checkAttachmentSize("The file", Number(c.req.header("content-length") ?? 0));
    return c.json(await putBlob(store, chunksOf(c.req.raw.body)));
  });
}

export function downloadRoutes({ store }: Instance): Hono {
  return new Hono().get("/blobs/:sha256", downloadPolicy, (c) => {
    const file = openBlob(store, c.req.param("sha256"));
    // Hono answers HEAD from this route too, and would never close the file.
    if (c.req.method === "HEAD") {
      file.close();
      return c.body(null);
    }
    return c.body(file.readable, 200, {
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
    });
  });
}
