import { isBefore, VERSION } from "../core/version.ts";
import { pathIn } from "./data_dir.ts";
import { readFields, replaceSmallFile } from "../system/files.ts";

/** inbox.json: where the Inbox last listened. It stays after exit. */
export interface Registry {
  v: 1;
  pid: number;
  port: number;
  url: string;
  version: string;
  token: string;
  serverSession: string;
  startedAt: string;
  /** Where shims connect. The first release has no such port. */
  connectionPort?: number;
  /** What this run of the server signs with. Version 0.1 has none. */
  publicKey?: string;
  /** It was stopped on purpose, so a call that this cut off does not start it again. */
  stopped?: boolean;
}

/** Whether a server of an earlier release wrote the registry. Our commands do nothing with such a server but stop it. */
export function isOutdated({ version }: Registry): boolean {
  return isBefore(version, VERSION);
}

/** Whether a server of version 0.1 wrote it, so that the data folder has yet to be migrated. */
export function isOfVersion01({ publicKey }: Registry): boolean {
  return !publicKey;
}

export function isPort(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) > 0 && Number(value) < 65536;
}

export function baseUrl(port: number): string {
  return `http://127.0.0.1:${port}`;
}

/** The registry, unless it is missing or garbled. Its `url` is never trusted to name a host. */
export function readRegistry(dir: string): Registry | undefined {
  const { pid, port, version, token, serverSession, startedAt, connectionPort, publicKey, stopped } =
    readFields(
      pathIn(dir, "registry"),
    );
  if (typeof pid !== "number" || pid <= 0 || !isPort(port)) return undefined;
  if (typeof token !== "string" || !token || typeof serverSession !== "string") return undefined;
  return {
    v: 1,
    pid,
    port,
    url: baseUrl(port),
    version: `${version}`,
    token,
    serverSession,
    startedAt: `${startedAt}`,
    connectionPort: isPort(connectionPort) ? connectionPort : undefined,
    publicKey: /^[0-9a-f]{64}$/.exec(`${publicKey}`)?.[0],
    stopped: stopped === true,
  };
}

export function writeRegistry(dir: string, registry: Registry): void {
  replaceSmallFile(pathIn(dir, "registry"), `${JSON.stringify(registry, null, 2)}\n`);
}
