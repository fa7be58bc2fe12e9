import { noteMove } from "../input/pace.ts";
import { refreshList } from "../list/list.ts";
import { openPrompt } from "../sessions/open_prompt.ts";
import { currentReading } from "../thread/open_thread.ts";
import { isSame } from "../composer/outgoing.ts";
import { senderOf } from "../composer/sender.ts";
import { openId } from "./address.ts";
import { nextWaiting, open, selectedId } from "./navigation.ts";

/** Counts the rows that were opened, since to come back to one is not to be still there. */
let openings = 0;
openId.subscribe(() => openings++);

/** Goes from a row that is dealt with to the next that waits. */
export async function moveOn(from: string, action: "send" | "resolve"): Promise<void> {
  await refreshList();
  // The person may have gone elsewhere meanwhile.
  if ((currentReading()?.editor.id ?? openId.peek()) !== from) return;
  await open(nextWaiting(from));
  const [opening, reading] = [openings, currentReading()];
  // With nothing left, Enter is for the next thread to arrive.
  if (!openId.peek()) selectedId.value = null;
  const prompt = openPrompt.peek();
  prompt?.holdBack();
  const outgoing = reading && senderOf(reading.editor).outgoing;
  const found = outgoing?.peek();
  const isUntouched = (): boolean => outgoing ? isSame(found!, outgoing.peek()) : !prompt?.isComplete;
  noteMove(action, () => openings === opening && isUntouched());
}
