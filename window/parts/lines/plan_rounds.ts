/** A plan prompt that is raised again, beside the versions of it that the person denied with comments. */
import { linesOfText, textsIn } from "../../../core/review/lines.ts";
import { carrier } from "../../../core/review/rounds.ts";
import type { DeniedPlan } from "../../state/threads/open_prompt.ts";
import type { Earlier } from "./file_comments.ts";

/** The comments on the last denied plan, and older ones whose lines have still not changed. */
export function carriedTo(plan: string, denied: DeniedPlan[]): Earlier[] {
  const later = linesOfText(plan);
  return denied.flatMap((round, i) => {
    const earlier = linesOfText(round.text);
    const carry = carrier(earlier, later, "new");
    return round.comments.flatMap(({ text, ...place }) => {
      const { range, isChanged } = carry(place);
      if (isChanged && round !== denied.at(-1)) return [];
      // A plan in a prompt has no hash, so the number of its round tells it from the one on screen.
      const was = { ...place, sha256: `${i}` };
      return { text, was, now: range, isChanged, lines: textsIn(earlier, place) ?? [] };
    });
  });
}
