/** A `:::review` question, and the file that its answer is about. */
import { isText } from "../attachments.ts";
import type { Attachment } from "../wire.ts";
import { guidedDiff } from "./guide.ts";

export const APPROVE = "Approve";
export const VERDICTS: readonly string[] = [APPROVE, "Request changes"];

export function isReview({ choices }: { choices: { label: string }[] }): boolean {
  return choices.map(({ label }) => label).join() === VERDICTS.join();
}

/** A message's diff, or else its plan. */
export function reviewedFile(attachments: Attachment[]): Attachment | undefined {
  return guidedDiff(attachments) ?? attachments.find((file) => isText(file) && !file.source);
}
