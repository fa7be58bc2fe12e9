import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Confirmation, dialog, toast } from "./overlays.ts";
import { Button } from "./parts.tsx";

/** It closes at once, so that the page under it can take the focus for the same key. */
export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  dialog.value = null;
}

export function Modal(
  { title, actions = [], main, children }: Partial<Pick<Confirmation, "actions">> & {
    title: string;
    /** A button that leaves it to its own action to close the dialog. */
    main?: VNode;
    children: ComponentChildren;
  },
): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.showModal();
    // Enter takes the main action, but never a destructive one.
    element.current?.querySelector<HTMLElement>("[autofocus], .actions :is(.primary, :last-child)")?.focus();
  }, []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={closeDialog}>
      <h2 id="dialog-title">{title}</h2>
      {children}
      <div class="actions">
        {main}
        {actions.map(({ label, tone, run }) => (
          <Button
            key={label}
            label={label}
            look={tone}
            run={() => {
              closeDialog();
              return run();
            }}
          />
        ))}
        <Button label={actions.length ? "Cancel" : "Close"} run={closeDialog} />
      </div>
    </dialog>
  );
}

/** It has a line of its own at the foot of the window, so that it covers nothing. */
export function Toast({ children }: { children: ComponentChildren }): VNode {
  const shown = toast.value;
  return (
    <footer class="line foot">
      <div role="status">
        {shown && (
          <p class="line toast">
            <span>{shown.text}</span>
            {shown.undo && <Button label="Undo" chord="undo" run={shown.undo} />}
          </p>
        )}
      </div>
      {children}
    </footer>
  );
}
