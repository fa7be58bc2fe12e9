/** Attached files going in and out, as streams. */
import { Hono } from "hono";
import { invalid } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import { openBlob, putBlob } from "../../store/blobs.ts";
import type { Instance } from "../instance.ts";

/** One buffer is filled again and again. With a new one for each chunk, the garbage would add up to the file. */
async function* chunksOf(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(256 * 1024); reader;) {
    const { value, done } = await reader.read(new Uint8Array(buffer)).catch(() => {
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
