import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { KeyHelp } from "../input/key_help.tsx";
import { holdKeysFor } from "../input/pace.ts";
import { SettingsForm } from "../settings/settings_form.tsx";
import { type Confirmation, dialog, toast } from "./overlays.ts";
import { Button } from "./parts.tsx";

function Modal(
  { title, actions = [], children }: Partial<Pick<Confirmation, "actions">> & {
    title: string;
    children: ComponentChildren;
  },
): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.showModal();
    // Enter takes the main action, but never a destructive one.
    element.current?.querySelector<HTMLElement>(".actions :is(.primary, :last-child)")?.focus();
  }, []);
  const close = (): void => {
    element.current?.close();
    dialog.value = null;
  };
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={close}>
      <h2 id="dialog-title">{title}</h2>
      {children}
      <div class="actions">
        {actions.map(({ label, tone, run }) => (
          <Button
            key={label}
            label={label}
            look={tone}
            run={() => {
              close();
              return holdKeysFor(run());
            }}
          />
        ))}
        <Button label={actions.length ? "Cancel" : "Close"} run={close} />
      </div>
    </dialog>
  );
}

export function Dialog(): VNode | null {
  const shown = dialog.value;
  if (!shown) return null;
  if (shown === "settings") {
    return (
      <Modal title="Settings">
        <SettingsForm />
      </Modal>
    );
  }
  if (shown !== "help") {
    return (
      <Modal title={shown.title} actions={shown.actions}>
        <p>{shown.text}</p>
        {shown.warning && <p class="warning">{shown.warning}</p>}
      </Modal>
    );
  }
  return (
    <Modal title="Keys">
      <KeyHelp />
    </Modal>
  );
}

export function Toast(): VNode {
  const shown = toast.value;
  return (
    <div class="toasts" role="status">
      {shown && (
        <p class="toast">
          <span>{shown.text}</span>
          {shown.undo && <Button label="Undo" hint="z" run={shown.undo} />}
        </p>
      )}
    </div>
  );
}
