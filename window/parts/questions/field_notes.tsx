import type { VNode } from "preact";
import { Button } from "../../basics/parts.tsx";
import type { Field } from "../../state/unsent/field.ts";

/** What stands between a field and its save: another tab's change, or the server's refusal. */
export function FieldNotes<T>(
  { field, describe }: { field: Field<T>; describe(value: T): string },
): VNode | null {
  const theirs = field.conflict.value;
  if (!theirs) return field.refusal.value ? <p class="problem" role="alert">{field.refusal.value}</p> : null;
  return (
    <div class="problem" role="alert">
      <span>
        Another tab changed this to: <q>{describe(theirs.value)}</q>
      </span>
      <Button label="Keep mine" run={() => field.restart(theirs, field.value.peek())} />
      <Button label="Use that" run={() => field.discard()} />
    </div>
  );
}
