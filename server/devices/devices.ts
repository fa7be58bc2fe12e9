/** The paired devices, and their port, which is open only while one is paired or about to be. */
import { InboxError, invalid } from "../../core/errors.ts";
import type { DeviceList, Pairing } from "../../core/machines/wire.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import {
  hashOfKey,
  type PairedDevices,
  readDevices,
  type StoredDevice,
  writeDevices,
} from "../../store/devices.ts";
import { newSecret, readKey } from "../../store/secrets.ts";
import { listenAnywhere, tryListen } from "../listen.ts";

/** In milliseconds: how long a code is good for, and how stale `last_seen` may be. */
const TIMES = { code: 5 * 60_000, lastSeen: 60_000 };

export class Devices {
  #paired: PairedDevices;
  readonly #codes = new Map<string, { origin: string; expires: number }>();
  #server?: Deno.HttpServer<Deno.NetAddr>;

  constructor(
    readonly inbox: Inbox,
    readonly handler: Deno.ServeHandler,
    readonly onPortTaken: (port: number) => void,
  ) {
    this.#paired = readDevices(inbox.dir);
  }

  get list(): DeviceList {
    const devices = this.#current.map(({ id, name, origin, last_seen }) => ({ id, name, origin, last_seen }));
    return { port: this.#server?.addr.port ?? null, devices };
  }

  /** Opens or closes the port, as the devices and codes need it. */
  keepPort(): void {
    for (const [code, { expires }] of this.#codes) if (expires < Date.now()) this.#codes.delete(code);
    const { port, devices } = this.#paired;
    if (!devices.length && !this.#codes.size) return this.#use(undefined);
    if (!this.#isKeyUnchanged) return this.revoke();
    if (this.#server || !port) return;
    this.#use(tryListen(port, this.handler));
    if (this.#server) return;
    // Whatever has the port is served under the devices' origin, and so can read their keys.
    this.revoke();
    this.onPortTaken(port);
  }

  /** The port stays the same from one pairing to the next, so that the proxy's settings hold. */
  pair(origin: string, chosen?: number): Pairing {
    this.keepPort();
    const wanted = chosen ?? this.#paired.port;
    if (!this.#server || wanted !== this.#server.addr.port) {
      if (this.#current.length) {
        throw invalid(
          "port",
          `The paired devices use port ${this.#paired.port}. To move it, run "inbox unpair --all" first.`,
        );
      }
      const server = wanted ? tryListen(wanted, this.handler) : undefined;
      if (!server && chosen) throw invalid("port", `Port ${chosen} is taken or not allowed. Choose another.`);
      this.#use(server ?? listenAnywhere(this.handler));
    }
    const { port } = this.#server!.addr;
    this.#save({ port, paired_by: hashOfKey(readKey(this.inbox.dir)), devices: this.#current });
    const [code, expires] = [newSecret(), Date.now() + TIMES.code];
    this.#codes.set(code, { origin, expires });
    return { port, link: `${origin}/#code=${code}`, expires_at: new Date(expires).toISOString() };
  }

  /** The origin that a code is for, while it is good. */
  originOf(code: string): string {
    this.keepPort();
    const pairing = this.#codes.get(code);
    if (pairing) return pairing.origin;
    throw new InboxError("unauthorized", 'That link was used or has expired. Run "inbox pair" for another.');
  }

  /** Trades a code for a new device's key. */
  redeem(code: string, name: string): string {
    const key = newSecret();
    const device: StoredDevice = {
      id: newSecret().slice(0, 8),
      name,
      origin: this.originOf(code),
      last_seen: new Date().toISOString(),
      key_hash: hashOfKey(key),
    };
    this.#save({ ...this.#paired, devices: [...this.#current, device] });
    this.#codes.delete(code);
    return key;
  }

  withKey(key: string | undefined): StoredDevice | undefined {
    const hash = hashOfKey(key);
    return this.#current.find(({ key_hash }) => key_hash === hash);
  }

  noteSeen(device: StoredDevice): void {
    if (Date.now() - Date.parse(device.last_seen) < TIMES.lastSeen) return;
    device.last_seen = new Date().toISOString();
    try {
      this.#save(this.#paired);
    } catch {
      this.inbox.log("failed to note when a device was last seen");
    }
  }

  /** One device, or all with every code. It takes effect at once, even if the disk is full. */
  revoke(id?: string): void {
    if (id !== undefined && !this.#current.some((device) => device.id === id)) {
      throw new InboxError("device_not_found", 'No device has that id. "inbox devices" lists them.');
    }
    if (id === undefined) this.#codes.clear();
    this.#paired = {
      ...this.#paired,
      devices: this.#current.filter((device) => device.id !== (id ?? device.id)),
    };
    this.inbox.watch.changed([]);
    this.keepPort();
    this.#save(this.#paired);
  }

  /** Another process replaces the key, so it is read each time. */
  get #isKeyUnchanged(): boolean {
    return this.#paired.paired_by === hashOfKey(readKey(this.inbox.dir));
  }

  get #current(): StoredDevice[] {
    return this.#isKeyUnchanged ? this.#paired.devices : [];
  }

  #save(paired: PairedDevices): void {
    this.inbox.writer.write(() => writeDevices(this.inbox.dir, paired));
    this.#paired = paired;
  }

  #use(server: Deno.HttpServer<Deno.NetAddr> | undefined): void {
    void this.#server?.shutdown();
    this.#server = server;
    // Deno stops listening for good when it runs out of file descriptors. `keepPort` then listens again.
    void server?.finished.finally(() => this.#server === server && (this.#server = undefined));
  }
}
