/**
 * The person's keys. Each is one file in keys/, named by the key's hash, so reading the folder gives nobody a key, and whoever
 * can write it can make one. The file's time says when the key was last used.
 */
import { createHash } from "node:crypto";
import { FILE_MODE, ifExists, makeDir, readFields, remove, replaceFile } from "../system/files.ts";
import { ownedIn, pathIn } from "./data_dir.ts";

/** Where a key works: a device's on the devices' port, and the others on the main one. A link is a browser's key that is not yet used. */
export type Scope = "command" | "browser" | "device";

/** Why a key no longer works. Its file stays for a while with this ending, so that its holder can be told. */
export const KEY_ENDS = ["revoked", "lapsed", "raced"] as const;
export type KeyEnd = (typeof KEY_ENDS)[number];

export interface KeyName {
  hash: string;
  scope: Scope;
  end?: KeyEnd;
}

/** Who has a key. The server writes this into the key's file, which is empty until then. */
export interface Holder {
  id: string;
  name: string;
  /** Of a device: the address that it was paired for. */
  origin?: string;
  /** The hashes of the sign-in code that gave this key, and of those that gave the keys which asked for that code. */
  codes: string[];
}

export interface StoredKey extends KeyName {
  usedAt: Date;
  holder?: Holder;
}

export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

function pathOf(dir: string, { hash, scope, end }: KeyName): string {
  return pathIn(dir, "keys", [hash, scope, end].filter(Boolean).join("."));
}

function holderIn(path: string): Holder | undefined {
  const { id, name, origin, codes } = readFields(path);
  if (typeof id !== "string" || typeof name !== "string" || !Array.isArray(codes)) return undefined;
  return { id, name, origin: typeof origin === "string" ? origin : undefined, codes };
}

export function readKey(dir: string, name: KeyName): StoredKey | undefined {
  const path = pathOf(dir, name);
  const info = ifExists(() => Deno.statSync(path));
  return info &&
    { ...name, usedAt: info.mtime ?? new Date(0), holder: info.size ? holderIn(path) : undefined };
}

/** Lists the keys, including those that were revoked or have lapsed. */
export function listKeys(dir: string, onlyScope?: Scope): StoredKey[] {
  return ownedIn(dir, "keys").flatMap((file) => {
    const [hash, scope, end] = file.split(".") as [string, Scope, KeyEnd?];
    return scope === (onlyScope ?? scope) && readKey(dir, { hash, scope, end }) || [];
  });
}

export function makeKeysFolder(dir: string): void {
  makeDir(pathIn(dir, "keys"), { parents: false });
}

/** Without a holder the file is empty, which a full disk still has room for. */
export function writeKey(dir: string, name: KeyName, holder?: Holder): void {
  makeKeysFolder(dir);
  if (holder) replaceFile(pathOf(dir, name), `${JSON.stringify(holder)}\n`);
  else Deno.writeTextFileSync(pathOf(dir, name), "", { mode: FILE_MODE });
}

export function noteUse(dir: string, name: KeyName, at = new Date()): void {
  Deno.utimeSync(pathOf(dir, name), at, at);
}

/** A rename needs no room, so a key can be ended on a full disk. The caller syncs the folder. */
export function endKey(dir: string, name: KeyName, end: KeyEnd): void {
  // A command removes its own key when it ends, which may be just now.
  ifExists(() => {
    Deno.renameSync(pathOf(dir, name), pathOf(dir, { ...name, end }));
    noteUse(dir, { ...name, end });
  });
}

export function removeKey(dir: string, name: KeyName): void {
  remove(pathOf(dir, name));
}
