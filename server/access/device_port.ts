/** The second port, which a TLS proxy points at. It stays the same from one pairing to the next, so that the proxy's settings hold. */
import { invalid } from "../../core/errors.ts";
import type { Writer } from "../../store/writer.ts";
import { readDevicePort, writeDevicePort } from "../../store/devices.ts";
import { listenAnywhere, tryListen } from "../listen.ts";

export class DevicePort {
  #wanted: number | undefined;
  #server?: Deno.HttpServer<Deno.NetAddr>;

  constructor(readonly writer: Writer, readonly handler: Deno.ServeHandler) {
    this.#wanted = readDevicePort(writer.dir);
  }

  /** The port that was last used, open or not. */
  get wanted(): number | undefined {
    return this.#wanted;
  }

  get open(): number | null {
    return this.#server?.addr.port ?? null;
  }

  /** Listens on the last port again, and says whether that was free. */
  reopen(): boolean {
    if (!this.#server && this.#wanted) this.#use(tryListen(this.#wanted, this.handler));
    return this.#server !== undefined;
  }

  /** Listens on the chosen port, else on the last one, else on any. */
  choose(chosen?: number): number {
    if (chosen && chosen !== this.open) {
      const server = tryListen(chosen, this.handler);
      if (!server) throw invalid("port", `Port ${chosen} is taken or not allowed. Choose another.`);
      this.#use(server);
    } else if (!this.reopen()) this.#use(listenAnywhere(this.handler));
    const port = this.#wanted = this.open!;
    this.writer.write(() => writeDevicePort(this.writer.dir, port));
    return port;
  }

  close(): void {
    this.#use(undefined);
  }

  #use(server: Deno.HttpServer<Deno.NetAddr> | undefined): void {
    void this.#server?.shutdown();
    this.#server = server;
    // Deno stops listening for good when it runs out of file descriptors. `reopen` then listens again.
    void server?.finished.finally(() => this.#server === server && (this.#server = undefined));
  }
}
