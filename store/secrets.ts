/** The agents' token and the person's key: making, keeping and proving them. */
import { pathIn } from "./data_dir.ts";
import { readText, replaceSmallFile } from "../system/files.ts";

export function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(32)).toHex();
}

/** The person's key, unless its file is missing or garbled. */
export function readKey(dir: string): string | undefined {
  return readText(pathIn(dir, "key"))?.trim().match(/^[0-9a-f]{64}$/)?.[0];
}

export function replaceKey(dir: string): string {
  const key = newSecret();
  replaceSmallFile(pathIn(dir, "key"), `${key}\n`);
  return key;
}

async function sign(token: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text))).toHex();
}

/**
 * What only the server of this data folder can answer to a nonce. The folder is part of it, so a
 * registry copied from another folder does not lead to that other Inbox.
 */
export function proofOf(token: string, realDir: string, nonce: string): Promise<string> {
  return sign(token, `${realDir}\n${nonce}`);
}

/** What a shim shows in place of the token. `/health` gives anybody the server's proof, and no folder is called "shim". */
export function shimProofOf(token: string, nonce: string): Promise<string> {
  return sign(token, `shim\n${nonce}`);
}
