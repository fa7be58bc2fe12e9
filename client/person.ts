/** The Inbox as the person's terminal calls it. */
import { readKey, replaceKey } from "../store/secrets.ts";
import { request } from "./http.ts";
import { ensureRunning } from "./lifecycle.ts";

export function personKey(dir: string): string {
  return readKey(dir) ?? replaceKey(dir);
}

/** Calls one of the person's routes, with POST when there is a body. It starts a stopped Inbox. */
export async function askAsPerson(dir: string, path: string, json?: unknown): Promise<Response> {
  const { registry } = await ensureRunning(dir);
  return request(`${registry.url}/api/inbox/${path}`, { secret: personKey(dir), json });
}

export async function callAsPerson<T>(dir: string, path: string, json?: unknown): Promise<T> {
  return (await askAsPerson(dir, path, json)).json();
}
