/** Files on their way into a draft. They go one at a time, so that they keep the order in which they were given. */
import { batch, type Signal, signal } from "@preact/signals";
import { attachmentName } from "../../../core/attachments.ts";
import { messageOf } from "../../../core/errors.ts";
import { checkAttachmentCount, checkAttachmentSize } from "../../../core/limits.ts";
import { upload } from "../connection/api.ts";
import type { Shown } from "../place/viewed.ts";

export interface Upload {
  name: string;
  file: File;
  /** From 0 to 1. */
  progress: Signal<number>;
  problem: Signal<string | null>;
  stop: AbortController;
}

/** A browser reports a file that it cannot read as it does a server that is down, so this looks first. */
async function checkReadable(file: File): Promise<void> {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error("It cannot be read. It is a folder, or has changed since you chose it.");
  });
}

export class Uploads {
  /** One that failed stays at the head, until it is tried again or removed. */
  readonly queue: Signal<Upload[]> = signal([]);
  #work: Promise<void> = Promise.resolve();

  constructor(
    readonly draft: { files: Shown[]; write(change: { attachments: Shown[] }): void },
    /** The thread that the files are for. */
    readonly within: string,
  ) {}

  /** Takes each file that can be taken, and returns the reasons for the others. */
  add(files: File[]): string[] {
    const refusals = new Set<string>();
    for (const file of files) {
      try {
        checkAttachmentSize(`“${file.name}”`, file.size);
        checkAttachmentCount(this.draft.files.length + this.queue.peek().length + 1);
        const [name, stop] = [attachmentName(file.name), new AbortController()];
        this.queue.value = [...this.queue.peek(), {
          name,
          file,
          progress: signal(0),
          problem: signal(null),
          stop,
        }];
      } catch (error) {
        refusals.add(messageOf(error));
      }
    }
    void this.run();
    return [...refusals];
  }

  remove(removed: Upload): void {
    removed.stop.abort();
    this.queue.value = this.queue.peek().filter((each) => each !== removed);
    if (removed.problem.peek()) void this.run();
  }

  get failed(): Upload | undefined {
    return this.queue.value.find(({ problem }) => problem.value);
  }

  /** Resolves once every file is in the draft, or one has failed. */
  run(): Promise<void> {
    return this.#work = this.#work.then(async () => {
      for (let next; (next = this.queue.peek()[0]);) {
        try {
          await this.#store(next);
        } catch (error) {
          next.problem.value = messageOf(error);
          return;
        }
      }
    });
  }

  async #store({ name, file, progress, problem, stop: { signal } }: Upload): Promise<void> {
    [progress.value, problem.value] = [0, null];
    await checkReadable(file);
    const stored = !signal.aborted &&
      await upload(this.within, file, signal, (share) => progress.value = share);
    if (!stored || signal.aborted) return;
    batch(() => {
      this.queue.value = this.queue.peek().slice(1);
      this.draft.write({ attachments: [...this.draft.files, { ...stored, name }] });
    });
  }
}
