import { diffIn } from "../../core/review/content.ts";
import { chapterBlocks, guidedDiff, readGuide } from "../../core/review/guide.ts";
import { firstWarnings } from "../../core/text.ts";
import type { Attachment } from "../../core/wire.ts";
import { readBlobText } from "../../store/blobs.ts";
import type { Inbox } from "../inbox.ts";

/** What the agent should know of its chapters: the names in them that its diff does not have. */
export function guideWarnings({ dir }: Inbox, body: string, attachments: Attachment[]): string[] {
  if (!chapterBlocks(body).length) return [];
  const diff = guidedDiff(attachments);
  if (!diff) return ["The chapters have no diff to guide through, so they show as text. Pass diff."];
  const { files, problem } = diffIn(diff, readBlobText(dir, diff.sha256));
  return files ? firstWarnings(readGuide(body, files).warnings) : [`${diff.name}: ${problem}`];
}
