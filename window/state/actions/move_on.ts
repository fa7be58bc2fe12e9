import { refreshList } from "../lists/list.ts";
import { openId } from "../place/address.ts";
import { currentReading, openThread } from "../threads/open_thread.ts";
import { senderOf } from "../threads/sender.ts";
import { currentGuard } from "./current.ts";
import { firstWaiting, openRow, rowsAfter, selectedId } from "./navigation.ts";
import { watchTyping } from "./typing.ts";

/** Call this as an action on a row begins. The function that it returns goes on to the next row that waits. */
export function movingOnFrom(from: string): () => Promise<void> {
  const [hasTyped, ahead] = [watchTyping(), rowsAfter(from)];
  return async () => {
    await refreshList();
    if ((currentReading()?.editor.id ?? openId.peek()) !== from) return;
    if (hasTyped()) return await openThread.peek()?.refresh();
    await openRow(firstWaiting([...ahead, ...rowsAfter(from)]) ?? null);
    // With nothing left, Enter is for the next thread to arrive.
    if (!openId.peek()) selectedId.value = null;
    const reading = currentReading();
    if (reading) senderOf(reading.editor).arrive(true);
    else currentGuard()?.holdBack();
  };
}
