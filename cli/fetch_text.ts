import { askAsPerson } from "../client/person.ts";
import { addressOf } from "../core/client.ts";
import { reviewText } from "../core/review/review_text.ts";
import type { Blob } from "../core/wire.ts";

/** A stored file as the window shows it, with the bytes that are not UTF-8 spelled out. */
export async function fetchText(dir: string, { sha256 }: Blob, machine?: string): Promise<string> {
  return reviewText(
    await (await askAsPerson(dir, addressOf("GET /blobs/:sha256", { sha256, machine }))).bytes(),
  );
}
