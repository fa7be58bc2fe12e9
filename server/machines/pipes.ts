/** The Worker's side of the commands that the supervisor runs for machines. */
import type { Pipe } from "../../core/machines/near_end.ts";
import type { ToSupervisor, ToWorker } from "../protocol.ts";

interface Asked {
  opened: PromiseWithResolvers<Pipe>;
  ended: PromiseWithResolvers<string>;
}

export class Pipes {
  readonly #asked = new Map<number, Asked>();
  #count = 0;

  constructor(readonly tell: (message: ToSupervisor) => void) {}

  open(name: string): Promise<Pipe> {
    const id = ++this.#count;
    this.tell({ type: "open_pipe", id, name });
    const asked: Asked = { opened: Promise.withResolvers(), ended: Promise.withResolvers() };
    return this.#asked.getOrInsert(id, asked).opened.promise;
  }

  hear(message: Extract<ToWorker, { type: "pipe" | "pipe_ended" }>): void {
    const { id } = message;
    const { opened, ended } = this.#asked.get(id)!;
    if (message.type === "pipe") {
      const { readable, writable } = message;
      const close = (): void => this.tell({ type: "close_pipe", id });
      return opened.resolve({ readable, writable, ended: ended.promise, close });
    }
    this.#asked.delete(id);
    // This does nothing to one that had started.
    opened.reject(new Error(message.reason));
    ended.resolve(message.reason);
  }
}
