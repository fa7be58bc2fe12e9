/** What a snapshot of a working tree can be compared with. */
export const BASES = ["branch", "uncommitted", "reviewed"] as const;
export type Base = (typeof BASES)[number];
