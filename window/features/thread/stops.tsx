import type { VNode } from "preact";
import { Button } from "../../basics/parts.tsx";
import { showQuestion } from "../../parts/focus/focus.ts";
import { viewed } from "../../state/place/viewed.ts";
import { Guard } from "../../state/unsent/guard.ts";

/** The changes that hold Send, and the action that accepts them. */
export function Stops({ guard }: { guard: Guard }): VNode {
  const isHeld = guard.isFresh.value;
  return (
    <div class="warnings" aria-live="assertive">
      {guard.stops.value.map(({ id, text, instead, newer }, i) => (
        <div key={id} class="warning">
          <span>{text}</span>
          {instead && <Button label="Show it" run={() => showQuestion(instead)} />}
          {newer && <Button label="Open it" run={() => viewed.value = newer} />}
          {i === 0 && <Button label="Accept" chord="accept" isHeld={isHeld} run={() => guard.accept()} />}
        </div>
      ))}
    </div>
  );
}
