import { showToast } from "../../basics/overlays.ts";
import { viewed } from "../place/viewed.ts";
import { currentReading } from "../threads/open_thread.ts";
import type { Reading } from "../threads/reading.ts";
import type { TreeBase } from "../threads/snapshots.ts";

const NOTHING: Record<TreeBase, string> = {
  branch: "Nothing differs: this branch has no changes.",
  uncommitted: "Nothing differs: all is committed.",
};

/** Opens the working tree of a conversation's session as it is now. Without a base, it keeps the last one that has changes. */
export async function showChanges(reading: Reading, base?: TreeBase): Promise<void> {
  const [{ snapshots }, session] = [reading.editor, reading.session.peek()];
  if (!session || snapshots.isTaking.peek()) return;
  const asked = base ?? snapshots.base;
  const { attachment, warnings } = await snapshots.take(session.id, asked);
  if (currentReading() !== reading) return;
  if (attachment) viewed.value = attachment;
  else if (!base && asked !== "branch") await showChanges(reading, "branch");
  else showToast([NOTHING[asked], ...warnings].join(" "));
}
