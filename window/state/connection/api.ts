/** The person's key, and calls to the server with it. */
import { type Signal, signal } from "@preact/signals";
import { type Addressed, addressOf, type Client, clientOver } from "../../../core/client.ts";
import { hasCode, InboxError, messageOf } from "../../../core/errors.ts";
import type { Blob as Stored } from "../../../core/wire.ts";

const STORED_KEY = "inbox.key";
const STORED_CODES = "inbox.used_codes";
const STORED_REASON = "inbox.signed_out";
/** In milliseconds. A file may have to come over a slow link, from another machine or to a phone. */
const TIMEOUTS = { call: 30_000, file: 600_000 };

export const API = "/api/inbox";
export const key: Signal<string | null> = signal(null);
/** Why this browser was signed out, or why the last link did not sign it in. */
export const signInFailure: Signal<string | null> = signal(null);
export const online: Signal<boolean> = signal(true);
export const serverSession: Signal<string | undefined> = signal();

function readStore(): void {
  key.value = localStorage.getItem(STORED_KEY);
  signInFailure.value = localStorage.getItem(STORED_REASON);
}

readStore();
addEventListener("storage", readStore);

export function bearer(secret: string | null): Record<string, string> {
  return { authorization: `Bearer ${secret}` };
}

/** Forgets a key that the server refused, unless another has replaced it since. */
function signOut(refused: string | null, { message, details }: InboxError): void {
  if (!refused || localStorage.getItem(STORED_KEY) !== refused) return;
  // The other tabs learn why from the store too.
  if (details.reason) localStorage.setItem(STORED_REASON, message);
  localStorage.removeItem(STORED_KEY);
  readStore();
}

/** A refusal becomes its error. No answer, or one that is not the Inbox's, counts as an outage. */
async function bodyOf<T>(
  asking: Promise<Response>,
  secret: string | null,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  let refusal: InboxError;
  try {
    const response = await asking;
    online.value = true;
    if (response.ok) return await read(response);
    refusal = InboxError.fromBody(await response.json());
    if (refusal.code === "unauthorized") signOut(secret, refusal);
  } catch {
    online.value = false;
    refusal = new InboxError("inbox_unavailable", "The Inbox is not answering.");
  }
  throw refusal;
}

function ask({ path, body }: Addressed, secret: string | null, timeout: number): Promise<Response> {
  const init = { method: body ? "POST" : "GET", headers: bearer(secret), body: JSON.stringify(body) };
  return fetch(`${API}/${path}`, { ...init, signal: AbortSignal.timeout(timeout) });
}

/** Revisions and idempotency keys outlive a restart, so after one a write is simply sent again. */
async function send(given: Addressed, secret: string | null): Promise<unknown> {
  // Another machine has a session of its own, which this window does not follow.
  const body = given.body &&
    { ...given.body, serverSession: given.machine ? undefined : serverSession.peek() };
  try {
    return await bodyOf(
      ask({ ...given, body }, secret, TIMEOUTS.call),
      secret,
      (response) => response.json(),
    );
  } catch (error) {
    if (given.machine || !hasCode(error, "session_mismatch")) throw error;
    serverSession.value = `${error.details.serverSession}`;
    return send(given, secret);
  }
}

export const call: Client = clientOver((given) => send(given, key.peek()));

/** For a request that rests on nothing that was read, and so is as good after a restart as before. */
export const callAnyServer: Client = clientOver((given) =>
  bodyOf(ask(given, key.peek(), TIMEOUTS.call), key.peek(), (response) => response.json())
);

/** For a tab that is closing. The request outlives it, and nobody is left to hear of a failure. */
export function callWhileClosing(...route: Parameters<typeof addressOf>): void {
  const { path, body } = addressOf(...route);
  const init = { method: "POST", headers: bearer(key.peek()), body: JSON.stringify(body), keepalive: true };
  fetch(`${API}/${path}`, init).catch(() => {});
}

/** `within` is the thread or the session that has the file. */
export function getBytes(sha256: string, within: string): Promise<ArrayBuffer> {
  const asking = ask(addressOf("GET /blobs/:sha256", { sha256, within }), key.peek(), TIMEOUTS.file);
  return bodyOf(asking, key.peek(), (response) => response.arrayBuffer());
}

/** Resolves with null once the signal aborts. Only XMLHttpRequest tells what share of an upload has gone. */
export function upload(
  within: string,
  file: File,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Stored | null> {
  const secret = key.peek();
  const request = new XMLHttpRequest();
  const asking = new Promise<Response>((resolve, reject) => {
    request.onload = () => resolve(new Response(request.response, { status: request.status }));
    request.onabort = () => resolve(Response.json(null));
    request.onerror = reject;
  });
  request.upload.onprogress = ({ loaded, total }) => onProgress(total && loaded / total);
  request.open("POST", `${API}/${addressOf("POST /blobs", { within }).path}`);
  for (const header of Object.entries(bearer(secret))) request.setRequestHeader(...header);
  request.send(file);
  signal.addEventListener("abort", () => request.abort());
  return bodyOf(asking, secret, (response) => response.json());
}

/** Takes the refusal of an event stream, as that of any call. */
export async function takeRefusal(response: Response, secret: string): Promise<void> {
  signOut(secret, InboxError.fromBody(await response.json()));
}

/** The browser's history can bring a link back, and presenting its code again would revoke the key that it gave. */
async function redeem(code: string): Promise<string> {
  const [held, used] = [key.peek() ?? undefined, localStorage.getItem(STORED_CODES) ?? ""];
  if (held && used.includes(code)) return held;
  const { key: given } = await clientOver((each) => send(each, null))("POST /sign-in", {
    body: { code, key: held },
  });
  if (given !== held) localStorage.setItem(STORED_CODES, `${used} ${code}`);
  return given;
}

/** With the key or the single-use code of a link. One that does not work signs nobody out. */
export async function signIn(fields: URLSearchParams): Promise<void> {
  try {
    const secret = fields.get("key") ?? await redeem(fields.get("code") ?? "");
    await send(addressOf("GET /settings"), secret);
    localStorage.setItem(STORED_KEY, secret);
    localStorage.removeItem(STORED_REASON);
    readStore();
  } catch (error) {
    signInFailure.value = messageOf(error);
  }
}
