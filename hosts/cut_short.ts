/** The sentences that end the last words of a turn which did not finish. With no terminal open, nothing else tells the person. */
export const INTERRUPTED = "The turn was interrupted.";

export function failedWith(reason?: string): string {
  return reason ? `The turn failed: ${reason}` : "The turn failed.";
}
