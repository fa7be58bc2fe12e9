/** How a server and its callers prove to each other who they are. */

const ED25519 = "Ed25519";
const encoder = new TextEncoder();

export function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(32)).toHex();
}

/** Shows that a server can read the data folder. So can an agent, which is why a server also signs. */
export async function proofOf(token: string, text: string): Promise<string> {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text))).toHex();
}

/** The text that a server signs. It includes the folder, so that a copied registry cannot lead to another folder's Inbox. */
export function challengeOf(realDir: string, nonce: string): string {
  return `${realDir}\n${nonce}`;
}

/**
 * A shim's proof that it knows the token. The prefix keeps it apart from the server's proof, which `/health` gives
 * anybody.
 */
export function shimProofOf(token: string, nonce: string): Promise<string> {
  return proofOf(token, `shim\n${nonce}`);
}

/**
 * One run of the server, whose private key is never stored. A shim takes the person's answers from whatever has the port, and
 * the token can stop the Inbox. So knowing the token must not be enough to stand in for it.
 */
export interface Identity {
  publicKey: string;
  sign(challenge: string): Promise<string>;
}

export async function newIdentity(): Promise<Identity> {
  const pair = await crypto.subtle.generateKey(ED25519, false, ["sign", "verify"]) as CryptoKeyPair;
  return {
    publicKey: new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey)).toHex(),
    sign: async (challenge) =>
      new Uint8Array(await crypto.subtle.sign(ED25519, pair.privateKey, encoder.encode(challenge))).toHex(),
  };
}

export async function isSignedBy(publicKey: string, challenge: string, signature: unknown): Promise<boolean> {
  if (typeof signature !== "string" || !/^[0-9a-f]{128}$/.test(signature)) return false;
  const key = await crypto.subtle.importKey("raw", Uint8Array.fromHex(publicKey), ED25519, false, ["verify"]);
  return crypto.subtle.verify(ED25519, key, Uint8Array.fromHex(signature), encoder.encode(challenge));
}
