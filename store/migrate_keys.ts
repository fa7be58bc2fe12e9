/** Version 0.1 kept the person's one key readable, in window.key, and the hashes of the devices' keys in devices.json. */
import * as z from "zod";
import { readFields, readText, remove, stampOf } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { readDevicePort, writeDevicePort } from "./devices.ts";
import { hashOf, type KeyName, makeKeysFolder, noteUse, writeKey } from "./keys.ts";
import { isOfVersion01, readRegistry } from "./registry.ts";
import { withReserve } from "./reserve.ts";

const pairedDevices = z.object({
  /** The hash of the person's key that paired them. They were void once that was replaced. */
  paired_by: z.string(),
  devices: z.array(z.object({
    id: z.string(),
    name: z.string(),
    origin: z.string(),
    last_seen: z.iso.datetime(),
    key_hash: z.hash("sha256"),
  })),
});

function storeHashes(dir: string, hash: string): void {
  writeKey(dir, { hash, scope: "browser" }, { id: hash.slice(0, 8), name: "Key of version 0.1", codes: [] });
  const paired = pairedDevices.safeParse(readFields(pathIn(dir, "devices"))).data;
  if (!paired) return;
  for (const { key_hash, last_seen, ...holder } of paired.paired_by === hash ? paired.devices : []) {
    const name: KeyName = { hash: key_hash, scope: "device" };
    writeKey(dir, name, { ...holder, codes: [] });
    noteUse(dir, name, new Date(last_seen));
  }
  writeDevicePort(dir, readDevicePort(dir));
}

/** Call this before the registry is written. A crash at any point leaves it to be done again. */
export function migrateKeys(dir: string): void {
  const path = pathIn(dir, "oldKey");
  const key = readText(path)?.trim().match(/^[0-9a-f]{64}$/)?.[0];
  // Any command of 0.1 makes a window.key if there is none. Trust the file only if a server of 0.1 has run with it.
  const last = readRegistry(dir);
  const wasTaken = key && (last ? isOfVersion01(last) : !stampOf(pathIn(dir, "keys")));
  withReserve(dir, () => wasTaken ? storeHashes(dir, hashOf(key)) : makeKeysFolder(dir));
  remove(path);
}
