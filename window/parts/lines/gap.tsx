import { ArrowDownFromLine, ArrowUpFromLine, type LucideIcon, UnfoldVertical } from "lucide-preact";
import type { VNode } from "preact";
import type { CodeLine, LineRange } from "../../../core/review/lines.ts";
import { count } from "../../../core/text.ts";
import { attempt } from "../../basics/overlays.ts";
import type { Unfolding } from "./unfolding.ts";

/** How many lines one press unfolds. */
const STEP = 20;

interface Props {
  unfolding: Unfolding;
  /** The hunks around it. There is none above the file's start, or below its end. */
  above?: CodeLine[];
  below?: CodeLine[];
}

/** Says how many lines are left out between two hunks, and unfolds them. */
export function Gap({ unfolding, above, below }: Props): VNode | null {
  const side = below?.every((line) => !line.new) ? "old" : "new";
  const from = (above?.findLast((line) => line[side])?.[side] ?? 0) + 1;
  const to = (below ? below.find((line) => line[side])?.[side] ?? 0 : from + unfolding.linesAfter) - 1;
  const size = to - from + 1;
  if (size < 1) return null;
  function control(Icon: LucideIcon, label: string, range: LineRange): VNode {
    function onClick({ currentTarget }: MouseEvent): void {
      // The button goes with its gap, and would take the focus out of the file.
      (currentTarget as Element).closest<HTMLElement>(".windowed")?.focus({ preventScroll: true });
      void attempt(() => unfolding.show({ ...range, side }));
    }
    return (
      <button type="button" aria-label={label} title={label} onClick={onClick}>
        <Icon />
      </button>
    );
  }
  const all = size < Infinity
    ? count(size, "unchanged line")
    : above
    ? "the rest of the file"
    : "its unchanged lines";
  const hasSteps = unfolding.isPossible && size > STEP;
  return (
    <p class="line gap">
      {hasSteps && above &&
        control(ArrowDownFromLine, `Show more below line ${from - 1}`, { from, to: from + STEP - 1 })}
      {hasSteps && below &&
        control(ArrowUpFromLine, `Show more above line ${to + 1}`, { from: to - STEP + 1, to })}
      {unfolding.isPossible && control(UnfoldVertical, `Show ${all}`, { from, to })}
      <span>{all}</span>
    </p>
  );
}
