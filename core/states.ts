/** The sections of the list, and the states in which a question can be answered. */

export const SECTION_IDS = [
  "stopped",
  "holding",
  "waiting",
  "finished",
  "new",
  "working",
  "sent",
  "quiet",
] as const;
export type SectionId = (typeof SECTION_IDS)[number];

export const SECTION_LABELS: Record<SectionId, string> = {
  stopped: "Stopped on you",
  holding: "Holding up work",
  waiting: "Waiting on you",
  finished: "Finished",
  new: "New",
  working: "Working",
  sent: "Sent",
  quiet: "Quiet",
};

/** The sections whose threads wait on the person. */
export const WAITING_SECTIONS: readonly SectionId[] = SECTION_IDS.slice(0, 4);

/** How a turn ended. With `cut_off`, its host died. */
export const TURN_OUTCOMES = ["finished", "failed", "interrupted", "cut_off"] as const;
export type TurnOutcome = (typeof TURN_OUTCOMES)[number];

export function isFailure(outcome: TurnOutcome | undefined): boolean {
  return outcome === "failed" || outcome === "cut_off";
}

/** How many threads wait on the person. */
export function waitingCount(sections: { id: SectionId; total: number }[]): number {
  return sections.reduce((sum, { id, total }) => sum + (WAITING_SECTIONS.includes(id) ? total : 0), 0);
}

export function perSection<T>(value: (id: SectionId) => T): Record<SectionId, T> {
  return Object.fromEntries(SECTION_IDS.map((id) => [id, value(id)])) as Record<SectionId, T>;
}

/** True while the person can still answer it. */
export function isAnswerable({ state }: { state: string }): boolean {
  return state === "open" || state === "picked";
}

export function isEmptyDraft(
  { text, attachments, comments }: { text: string; attachments: unknown[]; comments?: unknown[] },
): boolean {
  return !text && !attachments.length && !comments?.length;
}
