import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Settings } from "../../core/requests.ts";
import { get, post } from "../connection/api.ts";
import { notifying, setNotifying } from "../notices/attention.ts";
import { KEY_HELP } from "../input/keys.ts";
import { attempt, type Confirmation, dialog, toast } from "./overlays.ts";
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
          <Button key={label} label={label} look={tone} run={() => (close(), run())} />
        ))}
        <Button label={actions.length ? "Cancel" : "Close"} run={close} />
      </div>
    </dialog>
  );
}

function Switch(
  { label, text, on, set }: { label: string; text: string; on: boolean; set(on: boolean): Promise<unknown> },
): VNode {
  return (
    <label class="choice">
      <input
        type="checkbox"
        checked={on}
        onChange={({ currentTarget }) => attempt(() => set(currentTarget.checked))}
      />
      <span class="words">
        <span class="label">{label}</span>
        <span class="description">{text}</span>
      </span>
    </label>
  );
}

function SettingsForm(): VNode {
  const settings = useSignal<Settings | null>(null);
  useEffect(() => void attempt(async () => settings.value = await get<Settings>("settings")), []);
  return (
    <div class="choices">
      <Switch
        label="Browser notifications"
        text="While this window is open but not in front."
        on={notifying.value}
        set={setNotifying}
      />
      {settings.value && (
        <Switch
          label="Desktop notifications"
          text="While no window is open, on Linux and macOS."
          on={settings.value.desktop_notifications}
          set={async (on) => settings.value = await post<Settings>("settings", { desktop_notifications: on })}
        />
      )}
    </div>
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
      </Modal>
    );
  }
  return (
    <Modal title="Keys">
      <dl class="keys">
        {KEY_HELP.map(([keys, does]) => (
          <div key={does}>
            <dt>{keys.map((key) => <kbd key={key}>{key}</kbd>)}</dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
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
