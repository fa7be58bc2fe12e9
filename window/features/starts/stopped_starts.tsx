/** The starts whose host stopped at a question of its own, or exited. */
import type { VNode } from "preact";
import { onMachine } from "../../../core/machines/names.ts";
import { count } from "../../../core/text.ts";
import { Modal } from "../../basics/dialogs.tsx";
import type { Start } from "../../../core/sessions/starts.ts";
import { dialog } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { cancelStart } from "../../state/actions/start.ts";
import { pendingStarts } from "../../state/lists/starts.ts";

function stopped(): Start[] {
  return pendingStarts.value.filter(({ state }) => state !== "starting");
}

export function StoppedStartsBanner(): VNode | null {
  if (!stopped().length) return null;
  return (
    <aside class="line banner" aria-label="Starts">
      <span>{count(stopped().length, "session")} stopped while starting.</span>
      <Button label="Show why" run={() => dialog.value = "starts"} />
    </aside>
  );
}

export function StoppedStarts(): VNode {
  return (
    <Modal title="Not started">
      {!pendingStarts.value.length && <p>No start is held up any more.</p>}
      {pendingStarts.value.map((start) => (
        <section key={start.id} class="form">
          <p class="count">{onMachine(start.machine, start.folder)}</p>
          <p class="warning">{start.machine && `On ${start.machine}: `}{start.advice}</p>
          {start.screen && <pre class="screen" tabIndex={0} aria-label="Its terminal">{start.screen}</pre>}
          {start.words && <p class="excerpt" dir="auto">Its task is kept: {start.words}</p>}
          <Button
            label={start.words ? "Cancel it, and edit the task" : "Cancel it"}
            run={() => cancelStart(start)}
          />
        </section>
      ))}
    </Modal>
  );
}
