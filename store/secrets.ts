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

/** Every call is preceded by a proof, and a token changes only with a start. */
let signer: { token: string; key: Promise<CryptoKey> } | undefined;

/**
 * What only the server of this data folder can answer to a nonce. The folder is part of it, so a
 * registry copied from another folder does not lead to that other Inbox.
 */
export async function proofOf(token: string, realDir: string, nonce: string): Promise<string> {
  const encoder = new TextEncoder();
  if (signer?.token !== token) {
    const key = crypto.subtle.importKey(
      "raw",
      encoder.encode(token),
      { name: "HMAC", hash: "SHA-256" },
      false,
      ["sign"],
    );
    signer = { token, key };
  }
  const proof = await crypto.subtle.sign("HMAC", await signer.key, encoder.encode(`${realDir}\n${nonce}`));
  return new Uint8Array(proof).toHex();
}
