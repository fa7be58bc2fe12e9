/** devices.json: the paired devices, and the port that their proxy points at. It holds no key, only hashes. */
import { createHash } from "node:crypto";
import * as z from "zod";
import { readFields, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";

const device = z.object({
  id: z.string(),
  name: z.string(),
  origin: z.string(),
  last_seen: z.string(),
  key_hash: z.string(),
});
export type StoredDevice = z.infer<typeof device>;

const pairedDevices = z.object({
  port: z.int().min(1).max(65535).optional(),
  /** The hash of the person's key that paired them. They are void once that is replaced. */
  paired_by: z.string().optional(),
  devices: z.array(device),
});
export type PairedDevices = z.infer<typeof pairedDevices>;

export function hashOfKey(key = ""): string {
  return createHash("sha256").update(key).digest("hex");
}

/** A missing or garbled file lets no device in. */
export function readDevices(dir: string): PairedDevices {
  return pairedDevices.safeParse(readFields(pathIn(dir, "devices"))).data ?? { devices: [] };
}

export function writeDevices(dir: string, paired: PairedDevices): void {
  replaceFile(pathIn(dir, "devices"), `${JSON.stringify(paired, null, 2)}\n`);
}
