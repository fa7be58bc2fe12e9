/** The person's key, and calls to the server with it. */
import { type Signal, signal } from "@preact/signals";
import { hasCode, InboxError } from "../../core/errors.ts";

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

export async function request(
  path: string,
  body?: BodyInit,
  secret: string | null = key.peek(),
): Promise<Response> {
  const init = {
    method: body === undefined ? "GET" : "POST",
    headers: bearer(secret),
    body,
    signal: AbortSignal.timeout(TIMEOUT),
  };
  const response = await fetch(`${API}/${path}`, init).catch(() => null);
  online.value = response !== null;
  if (!response) throw new InboxError("inbox_unavailable", "The Inbox is not answering.");
  if (response.ok) return response;
  if (response.status === 401) signOut(secret);
  throw InboxError.fromBody(await response.json());
}

export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

/** A write. Revisions and idempotency keys outlive a restart, so after one it is simply sent again. */
export async function post<T>(path: string, body: object = {}): Promise<T> {
  try {
    return await (await request(path, JSON.stringify({ ...body, serverSession: serverSession.peek() })))
      .json();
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
    const secret: string = given ??
      (await (await request("sign-in", JSON.stringify({ code }), null)).json()).key;
    await request("settings", undefined, secret);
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
      // A failed read is not fatal: the banner says so, and reconnecting reads again.
      return current = run().catch((error) => error instanceof InboxError ? undefined : reportError(error));
    });
}
