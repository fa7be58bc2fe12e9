/** The thread that the address names, from before its first read. */
import { batch, type Signal, signal } from "@preact/signals";
import { coalesced } from "../../../core/coalesced.ts";
import { Editor } from "./editor.ts";
import { editors, readThread } from "./editors.ts";
import { type Hit, Reading } from "./reading.ts";
import { senderOf } from "./sender.ts";

/** What was typed at each thread while it was being read. It joins the draft once there is one. */
export const earlyWords: Map<string, string> = new Map();

export class OpenThread {
  readonly reading: Signal<Reading | null> = signal(null);
  /** Why the last read failed. What this tab had of the thread still shows, unless it was deleted. */
  readonly failure: Signal<unknown> = signal(null);

  readonly refresh: () => Promise<void> = coalesced(async () => {
    const reading = this.reading.peek();
    const id = reading?.editor.id ?? this.id;
    const wanted = reading ? {} : { only: this.hit ? [this.hit.messageId] : [] };
    const { editor, failure } = await readThread(id, wanted).then(
      (editor) => ({ editor, failure: null }),
      (failure: unknown) => ({ editor: editors.get(id), failure }),
    );
    batch(() => {
      this.failure.value = failure;
      this.reading.value = editor ? reading ?? this.#begin(editor) : null;
    });
  });

  constructor(readonly id: string, readonly hit: Hit | null) {}

  #begin(editor: Editor): Reading {
    const [reading, words] = [new Reading(editor, this.hit), earlyWords.get(this.id)];
    earlyWords.delete(this.id);
    if (words) {
      editor.unsent.append(words);
      reading.currentId.value = null;
    }
    senderOf(editor).arrive(false);
    return reading;
  }
}

export const openThread: Signal<OpenThread | null> = signal(null);

export function currentReading(): Reading | null {
  return openThread.peek()?.reading.peek() ?? null;
}
