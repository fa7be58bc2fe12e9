import type { VNode } from "preact";
import { Button } from "../../basics/parts.tsx";

interface Props {
  /** What the whole is called. */
  whole: string;
  isSince: boolean;
  show(isSince: boolean): void;
}

/** Chooses between what has changed since the person's review, and the whole. */
export function RoundSwitch({ whole, isSince, show }: Props): VNode {
  return (
    <div class="line switch" role="group" aria-label="What to show">
      <Button look="quiet" label="Since your review" pressed={isSince} run={() => show(true)} />
      <Button look="quiet" label={whole} pressed={!isSince} run={() => show(false)} />
    </div>
  );
}
