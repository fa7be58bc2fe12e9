import { showToast } from "../../basics/overlays.ts";
import { viewed } from "../place/viewed.ts";
import { currentReading } from "../threads/open_thread.ts";
import type { Reading } from "../threads/reading.ts";
import type { TreeBase } from "../threads/snapshots.ts";

const NOTHING: Record<TreeBase, string> = {
  branch: "Nothing differs from the default branch.",
  uncommitted: "Nothing differs: all is committed.",
};

/** Opens the working tree of a conversation's session as it is now, from the first of the bases that has changes. */
export async function showChanges(
  reading: Reading,
  bases: TreeBase[] = [reading.editor.snapshots.base, "branch"],
): Promise<void> {
  const [{ snapshots }, session] = [reading.editor, reading.session.peek()];
  if (!session || snapshots.isTaking.peek()) return;
  const [base = "branch", ...others] = new Set(bases);
  const { attachment, warnings } = await snapshots.take(session.id, base);
  if (currentReading() !== reading) return;
  if (attachment) viewed.value = attachment;
  else if (others.length) await showChanges(reading, others);
  else showToast([NOTHING[base], ...warnings].join(" "));
}
