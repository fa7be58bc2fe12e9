/** The browsers and devices that are let in: listing, pairing and revoking them, and keeping the devices' port open for them. */
import { InboxError, invalid } from "../../core/errors.ts";
import type { Browser, DeviceList, Pairing } from "../../core/machines/wire.ts";
import type { Notice } from "../../core/wire.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { listKeys, type StoredKey } from "../../store/keys.ts";
import { Codes } from "./codes.ts";
import { DevicePort } from "./device_port.ts";
import { idOf, Keyring, REASONS } from "./keyring.ts";

function entryOf(key: StoredKey): Omit<Browser, "current"> {
  return { id: idOf(key), name: key.holder?.name ?? "Unused link", last_seen: key.usedAt.toISOString() };
}

export class Access {
  readonly keyring: Keyring;
  readonly codes: Codes;
  readonly #port: DevicePort;
  /** Whether any device has a key, also one that has ended: a phone that slept learns of that only from a refusal. */
  #knowsDevices = false;

  constructor(readonly inbox: Inbox, handler: Deno.ServeHandler, readonly tell: (notice: Notice) => void) {
    this.keyring = new Keyring(inbox);
    this.codes = new Codes(this.keyring, () => tell({ code: "code_reused", message: REASONS.raced }));
    this.#port = new DevicePort(inbox.writer, handler);
  }

  /** The latest use comes first. `asker` is the key of whoever gets the list. */
  list(asker?: StoredKey): DeviceList {
    const keys = this.keyring.list().sort((a, b) => b.usedAt.getTime() - a.usedAt.getTime());
    return {
      port: this.#port.open,
      devices: keys.filter(({ scope }) => scope === "device")
        .map((key) => ({ ...entryOf(key), origin: key.holder?.origin ?? "" })),
      browsers: keys.filter(({ scope }) => scope === "browser")
        .map((key) => ({ ...entryOf(key), current: key.hash === asker?.hash })),
    };
  }

  pair(by: StoredKey, origin: string, chosen?: number): Pairing {
    this.keepPort();
    if (chosen && chosen !== this.#port.open && this.keyring.list("device").length) {
      throw invalid(
        "port",
        `The paired devices use port ${this.#port.wanted}. To move it, run "inbox unpair --all" first.`,
      );
    }
    const port = this.#port.choose(chosen);
    const { code, expires } = this.codes.issue("devices", by, origin);
    this.#knowsDevices = true;
    return { port, link: `${origin}/#code=${code}`, expires_at: new Date(expires).toISOString() };
  }

  /** Revokes the key of one browser or device. */
  revokeOne(id: string): void {
    const keys = this.keyring.list().filter((key) => idOf(key) === id);
    if (!keys.length) {
      throw new InboxError(
        "device_not_found",
        'No device or browser has that id. "inbox devices" lists them.',
      );
    }
    this.codes.cancel(({ by }) => idOf(by) === id);
    this.keyring.end(keys, "revoked");
  }

  revokeDevices(): void {
    this.codes.cancel(({ door }) => door === "devices");
    this.keyring.end(this.keyring.list("device"), "revoked");
  }

  revokeAll(): void {
    this.codes.cancel(() => true);
    this.keyring.end(this.keyring.list(), "revoked");
  }

  /** Lets keys lapse, and closes the devices' port once no device could still call it. */
  sweep(): void {
    try {
      this.keyring.sweep();
    } finally {
      this.#knowsDevices = this.codes.isAwaitedAt("devices") || listKeys(this.inbox.dir, "device").length > 0;
      this.keepPort();
    }
  }

  keepPort(): void {
    if (!this.#knowsDevices) return this.#port.close();
    if (this.#port.reopen() || !this.keyring.list("device").length) return;
    // Whatever has the port is served under the devices' origin, and so can read their keys.
    this.revokeDevices();
    this.tell({
      code: "devices_revoked",
      message:
        `Port ${this.#port.wanted} was taken, so every device was revoked. Stop what has it, or point ` +
        'your proxy elsewhere, and run "inbox pair" again.',
    });
  }
}
