/** OpenCode 2's background service, as its own clients reach it. A plugin runs inside it, but is given only part of its API. */
import { Buffer } from "node:buffer";
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

interface Registration {
  url: string;
  pid: number;
  password?: string;
}

/** How long a request may take, in milliseconds. */
const TIMEOUT = 10_000;

/** Whether this process is the service. No other server of OpenCode's records where it listens. */
export const IS_SERVICE = process.argv.includes("--service");

/** Each release channel has a file of its own, and only the one that names this process is used. */
async function ownRegistration(): Promise<Registration> {
  const folder = join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "opencode");
  for (const name of (await readdir(folder)).filter((name) => /^service.*\.json$/.test(name))) {
    // Another channel's file may be damaged or gone, which is no concern of this service.
    const found = await readFile(join(folder, name), "utf8").then(JSON.parse).catch(() => undefined);
    if (found?.pid === process.pid) return found;
  }
  throw new Error("OpenCode's service is not registered.");
}

/** `opencode api` does the same, but takes the body only on its command line, where any user can read it. */
export async function postToService(path: string, body: object): Promise<Response> {
  const { url, password = "" } = await ownRegistration();
  return fetch(new URL(path, url), {
    method: "POST",
    headers: {
      authorization: `Basic ${Buffer.from(`opencode:${password}`).toString("base64")}`,
      "content-type": "application/json",
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  });
}
