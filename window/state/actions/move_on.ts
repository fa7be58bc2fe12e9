import { refreshList } from "../lists/list.ts";
import { currentReading, openThread } from "../threads/open_thread.ts";
import { senderOf } from "../threads/sender.ts";
import { watchTyping } from "../unsent/typing.ts";
import { firstWaiting, openRow, rowsAfter, selectedId } from "./navigation.ts";

/**
 * Call this as an action on a row begins. The function that it returns goes on to the next row that waits. With `mayStay` it
 * goes only from a row that has stopped waiting, and only if another waits, so that the person sees the agent's answer.
 */
export function movingOnFrom(from: string, mayStay = false): () => Promise<void> {
  const [hasTyped, ahead, waited] = [watchTyping(), rowsAfter(from), firstWaiting([from])];
  return async () => {
    await refreshList();
    if (currentReading()?.editor.id !== from) return;
    const next = firstWaiting([...ahead, ...rowsAfter(from)]);
    const isSettled = waited && !firstWaiting([from]);
    if (hasTyped() || (mayStay && !(isSettled && next))) return await openThread.peek()?.refresh();
    await openRow(next ?? null);
    // With nothing left, Enter is for the next thread to arrive.
    if (!next) selectedId.value = null;
    const reading = currentReading();
    if (reading) senderOf(reading.editor).arrive(true, reading.answering);
  };
}
