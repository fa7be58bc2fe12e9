/** Keeps the open file and the address the same, so that a reload returns to the file, and Back closes it. */
import { batch, effect, untracked } from "@preact/signals";
import { hasCode, messageOf } from "../../../core/errors.ts";
import { isReply } from "../../../core/posts.ts";
import { isSnapshot } from "../../../core/review/snapshot.ts";
import { dialog, showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { address, go, openFileKey } from "../place/address.ts";
import { keyOf, returnedTo, type Shown, viewed } from "../place/viewed.ts";
import type { Editor } from "../threads/editor.ts";
import { readThread } from "../threads/editors.ts";
import { type OpenThread, openThread } from "../threads/open_thread.ts";

/** What `viewed` and the address last agreed on. Any other file in `viewed` was opened by the person. */
let agreed: { file: Shown | null; thread: OpenThread | null } = { file: null, thread: null };

/** A draft's file is also found in the reply that the draft has become. */
function knownFile({ thread, unsent }: Editor, key: string): Shown | undefined {
  const { messages } = thread.peek();
  const sent = messages.filter(isReply).flatMap(({ attachments }) => attachments);
  return messages.flatMap(({ attachments }) => attachments).find(({ id }) => id === key) ??
    [...unsent.draft.value.peek().attachments, ...sent].find((file) =>
      keyOf({ ...file, id: undefined }) === key
    );
}

/** A file's message is unfolded, since its view needs that for the guide, the images and the comments. */
async function findFile({ hit }: OpenThread, editor: Editor, key: string): Promise<Shown | undefined> {
  const known = knownFile(editor, key);
  if (known) return known;
  let postId = address.peek().reply;
  if (!postId) {
    const { file } = await call("GET /threads/:id/files/:file", { id: editor.id, file: key });
    if (isSnapshot(file)) return file;
    postId = file.message_id;
  }
  return knownFile(await readThread(editor.id, { only: [postId, ...hit ? [hit.messageId] : []] }), key);
}

function show(file: Shown | null, thread: OpenThread | null): void {
  agreed = { file, thread };
  batch(() => viewed.value = returnedTo.value = file);
}

async function showAddressed(key: string, thread: OpenThread | null, editor?: Editor): Promise<void> {
  if (thread === agreed.thread && key === (agreed.file ? keyOf(agreed.file) : "")) return;
  // An enlarged picture must not stand over what Back leads to.
  if (agreed.file && typeof dialog.peek() === "object") dialog.value = null;
  show(null, thread);
  if (!key || !thread || !editor) return;
  const isStillWanted = (): boolean =>
    openThread.peek() === thread && openFileKey.peek() === key && !viewed.peek();
  try {
    const file = await findFile(thread, editor, key);
    if (!isStillWanted()) return;
    if (file) return show(file, thread);
  } catch (error) {
    if (!isStillWanted()) return;
    // The address keeps the file, so that a reload tries again.
    if (!hasCode(error, "not_found")) return showToast(`The file could not be opened. ${messageOf(error)}`);
  }
  showToast("This thread no longer has that file.");
  go({ file: "", reply: "" }, { replaces: true });
}

function noteInAddress(file: Shown | null): void {
  if (file === agreed.file) return;
  // From one file to the next is no step of its own, so that one Back always leads to the thread.
  const replaces = Boolean(file && openFileKey.peek());
  agreed = { file, thread: openThread.peek() };
  returnedTo.value = null;
  const reply = agreed.thread?.reading.peek()?.editor.thread.peek().messages.find((post) =>
    isReply(post) && post.attachments.some(({ id }) => id === file?.id)
  );
  go({ file: file ? keyOf(file) : "", reply: reply?.message_id ?? "" }, { replaces });
}

/** Returns the function that stops it. */
export function followOpenFile(): () => void {
  const stops = [
    viewed.subscribe(noteInAddress),
    effect(() => {
      const [key, thread] = [openFileKey.value, openThread.value];
      const editor = thread?.reading.value?.editor;
      untracked(() => void showAddressed(key, thread, editor));
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
