import { batch, type Signal, signal } from "@preact/signals";
import { coalesced } from "../../../core/coalesced.ts";
import { messageOf } from "../../../core/errors.ts";

/** Something that is read from the server. A read that fails leaves `last` as it was. */
export class Fetched<T> {
  readonly last: Signal<T | undefined> = signal();
  readonly failure: Signal<string | null> = signal(null);
  readonly refresh: () => Promise<void> = coalesced(async () => {
    try {
      const value = await this.read();
      batch(() => [this.last.value, this.failure.value] = [value, null]);
    } catch (error) {
      this.failure.value = messageOf(error);
    }
  });

  constructor(readonly read: () => Promise<T>) {}
}
