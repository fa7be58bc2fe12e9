import { askAsPerson } from "../client/person.ts";
import { addressOf } from "../core/client.ts";
import { reviewText } from "../core/review/review_text.ts";
import type { Blob } from "../core/wire.ts";

export async function fetchBytes(dir: string, { sha256 }: Blob, machine?: string): Promise<Uint8Array> {
  return await (await askAsPerson(dir, addressOf("GET /blobs/:sha256", { sha256, machine }))).bytes();
}

/** A stored file as the window shows it, with the bytes that are not UTF-8 spelled out. */
export async function fetchText(dir: string, blob: Blob, machine?: string): Promise<string> {
  return reviewText(await fetchBytes(dir, blob, machine));
}
