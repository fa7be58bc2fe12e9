/** The Inbox as the person's terminal calls it. Being able to write the data folder is what shows that it is the person's. */
import { type Addressed, type Client, clientOver } from "../core/client.ts";
import { hashOf, type KeyName, removeKey, writeKey } from "../store/keys.ts";
import { newSecret } from "../store/secrets.ts";
import { request } from "./http.ts";
import { cannotWrite, ensureRunning } from "./lifecycle.ts";

/** This process's own key. It is of no use to anybody once the process has ended, so a hash that a kill leaves behind does no harm. */
const OWN_KEY = newSecret();
const folders = new Set<string>();

function nameOf(key: string, scope: KeyName["scope"]): KeyName {
  return { hash: hashOf(key), scope };
}

function storeHash(dir: string, name: KeyName): void {
  try {
    writeKey(dir, name);
  } catch (error) {
    throw cannotWrite(dir, error, "Only a command that can write there may act as you, so nothing was done.");
  }
}

addEventListener("unload", () => folders.forEach((dir) => removeKey(dir, nameOf(OWN_KEY, "command"))));

/** Its hash is written at each use, so that it neither lapses nor stays revoked while the command runs. */
export function personKey(dir: string): string {
  storeHash(dir, nameOf(OWN_KEY, "command"));
  folders.add(dir);
  return OWN_KEY;
}

/** A key that outlasts this command, for a link. */
export function newLinkKey(dir: string): string {
  const key = newSecret();
  storeHash(dir, nameOf(key, "browser"));
  return key;
}

/** Makes a call to one of the person's routes. It starts a stopped Inbox. */
export async function askAsPerson(dir: string, { path, body }: Addressed): Promise<Response> {
  const { registry } = await ensureRunning(dir);
  return request(`${registry.url}/api/inbox/${path}`, { secret: personKey(dir), json: body });
}

export function asPerson(dir: string): Client {
  return clientOver(async (call) => (await askAsPerson(dir, call)).json());
}
