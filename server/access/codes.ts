/**
 * Single-use codes, each of which a browser or a device trades for a key of its own. A code can be seen on its way, on a command
 * line or as a QR code. So one that is presented twice revokes what it gave: one of the two was not the person.
 */
import { hashOf, type StoredKey } from "../../store/keys.ts";
import { newSecret } from "../../store/secrets.ts";
import { type Door, type Keyring, REASONS, refusal } from "./keyring.ts";

/** In milliseconds. */
const LIFETIMES: Record<Door, number> = { main: 60_000, devices: 5 * 60_000 };

interface Issued {
  door: Door;
  /** Of a pairing: the address that it is for. */
  origin?: string;
  /** The key that asked for it. Revoking that cancels the code. */
  by: StoredKey;
  /** By the wall clock, which counts a laptop's sleep. */
  expires: number;
}

export interface Presented {
  code: string;
  name: string;
  /** The key that the browser has already. If it is good, the browser keeps it. */
  key?: string;
  /** Throws if the pairing is for another address. */
  checkOrigin(origin: string): void;
}

export class Codes {
  /** By their hashes. */
  readonly #issued = new Map<string, Issued>();

  constructor(readonly keyring: Keyring, readonly onRace: () => void) {}

  isAwaitedAt(door: Door): boolean {
    this.cancel(({ expires }) => expires < Date.now());
    return this.#issued.values().some((each) => each.door === door);
  }

  issue(door: Door, by: StoredKey, origin?: string): { code: string; expires: number } {
    const [code, expires] = [newSecret(), Date.now() + LIFETIMES[door]];
    this.#issued.set(hashOf(code), { door, origin, by, expires });
    // The wall clock may be set back, and a timer may not.
    Deno.unrefTimer(Number(setTimeout(() => this.#issued.delete(hashOf(code)), LIFETIMES[door])));
    return { code, expires };
  }

  cancel(matches: (issued: Issued) => unknown): void {
    for (const [hash, issued] of this.#issued) if (matches(issued)) this.#issued.delete(hash);
  }

  /** Trades a code for a key. */
  redeem(door: Door, { code, name, key, checkOrigin }: Presented): string {
    const hash = hashOf(code);
    const issued = this.#issued.get(hash);
    if (issued?.door !== door || issued.expires < Date.now()) return this.#refuse(door, hash);
    const { origin, by } = issued;
    if (origin) checkOrigin(origin);
    const codes = [hash, ...by.holder?.codes ?? []];
    const given = key && this.keyring.find(door, key)
      ? key
      : this.keyring.add(door === "main" ? "browser" : "device", { name, origin, codes });
    this.#issued.delete(hash);
    return given;
  }

  /**
   * Refuses a code, and revokes the keys that it gave. Those are looked up on disk, since a thief could restart the
   * Inbox to clear its memory.
   */
  #refuse(door: Door, hash: string): never {
    const cameOfIt = ({ holder }: StoredKey): unknown => holder?.codes.includes(hash);
    const given = this.keyring.list().filter(cameOfIt);
    if (!given.length) throw refusal(door, "That link was used or has expired.");
    this.cancel(({ by }) => cameOfIt(by));
    this.keyring.end(given, "raced");
    this.onRace();
    throw refusal(door, REASONS.raced, "raced");
  }
}
