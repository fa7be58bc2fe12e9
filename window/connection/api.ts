/** The person's key, and calls to the server with it. */
import { type Signal, signal } from "@preact/signals";
import { hasCode, InboxError } from "../../core/errors.ts";
import type { Blob as Stored } from "../../core/wire.ts";

const STORED_KEY = "inbox.key";
const TIMEOUT = 30_000;

export const API = "/api/inbox";
export const key: Signal<string | null> = signal(localStorage.getItem(STORED_KEY));
export const online: Signal<boolean> = signal(true);
export const serverSession: Signal<string | undefined> = signal();

addEventListener("storage", () => key.value = localStorage.getItem(STORED_KEY));

export function bearer(secret: string | null): Record<string, string> {
  return { authorization: `Bearer ${secret}` };
}

/** Forgets a key that the server refused, unless another has replaced it since. */
export function signOut(refused: string | null): void {
  if (localStorage.getItem(STORED_KEY) === refused) localStorage.removeItem(STORED_KEY);
  key.value = localStorage.getItem(STORED_KEY);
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
    if (response.status === 401) signOut(secret);
    refusal = InboxError.fromBody(await response.json());
  } catch {
    online.value = false;
    refusal = new InboxError("inbox_unavailable", "The Inbox is not answering.");
  }
  throw refusal;
}

function ask(path: string, secret: string | null, body?: object): Promise<Response> {
  return fetch(`${API}/${path}`, {
    method: body ? "POST" : "GET",
    headers: bearer(secret),
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  });
}

function call<T>(path: string, secret: string | null, body?: object): Promise<T> {
  return bodyOf(ask(path, secret, body), secret, (response) => response.json());
}

export function get<T>(path: string): Promise<T> {
  return call(path, key.peek());
}

export function getBytes(path: string): Promise<ArrayBuffer> {
  return bodyOf(ask(path, key.peek()), key.peek(), (response) => response.arrayBuffer());
}

/** Resolves with null once the signal aborts. Only XMLHttpRequest tells what share of an upload has gone. */
export function upload(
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
  request.open("POST", `${API}/blobs`);
  for (const header of Object.entries(bearer(secret))) request.setRequestHeader(...header);
  request.send(file);
  signal.addEventListener("abort", () => request.abort());
  return bodyOf(asking, secret, (response) => response.json());
}

/** A write. Revisions and idempotency keys outlive a restart, so after one it is simply sent again. */
export async function post<T>(path: string, body: object = {}): Promise<T> {
  try {
    return await call(path, key.peek(), { ...body, serverSession: serverSession.peek() });
  } catch (error) {
    if (!hasCode(error, "session_mismatch")) throw error;
    serverSession.value = `${error.details.serverSession}`;
    return post(path, body);
  }
}

/** Takes a key or a single-use code out of the address. A link that does not work signs nobody out. */
export async function signInFromLink(): Promise<void> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [given, code] = [fields.get("key"), fields.get("code")];
  if (!given && !code) return;
  fields.delete("key");
  fields.delete("code");
  history.replaceState(null, "", fields.size ? `#${fields}` : location.pathname);
  try {
    const secret = given ?? (await call<{ key: string }>("sign-in", null, { code })).key;
    await call("settings", secret);
    localStorage.setItem(STORED_KEY, secret);
    key.value = secret;
  } catch {
    // With no key, the window says how to sign in.
  }
}

/** Runs one at a time. A call during a run gets one more run, so its result is never stale. */
export function coalesced(run: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    next ??= current.then(() => {
      next = undefined;
      return current = run().catch(reportError);
    });
}
