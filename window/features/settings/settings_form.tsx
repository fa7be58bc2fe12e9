import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { messageOf } from "../../../core/errors.ts";
import type { Settings } from "../../../core/requests.ts";
import { Failure } from "../../basics/parts.tsx";
import { IS_DEVICE } from "../../basics/screen.ts";
import { call } from "../../state/connection/api.ts";
import { Fetched } from "../../state/connection/fetched.ts";
import { notifying, setNotifying } from "../../state/notifying/notifying.ts";
import { Devices } from "./devices.tsx";
import { NotificationTests } from "./notification_tests.tsx";

/** The settings that the server keeps. */
const STORED: { name: keyof Settings; label: string; text: string }[] = [
  {
    name: "desktop_notifications",
    label: "Desktop notifications",
    text: "On the Inbox's own machine, when no browser shows them.",
  },
  {
    name: "finished_turn_notifications",
    label: "Finished turns",
    text: "Also notify of a finished turn that you have not seen after a minute.",
  },
];

interface SwitchProps {
  label: string;
  text: string;
  on: boolean;
  set(on: boolean): Promise<unknown>;
}

/** It shows what was asked for while that is being saved, and then what is true. */
function Switch({ label, text, on, set }: SwitchProps): VNode {
  const asked = useSignal<boolean | null>(null);
  const failure = useSignal<string | null>(null);
  async function change(to: boolean): Promise<void> {
    [asked.value, failure.value] = [to, null];
    await set(to).catch((error) => failure.value = `Not changed. ${messageOf(error)}`);
    asked.value = null;
  }
  return (
    <>
      <label class="choice">
        <input
          type="checkbox"
          checked={asked.value ?? on}
          onChange={({ currentTarget }) => change(currentTarget.checked)}
        />
        <span class="words">
          <span class="label">{label}</span>
          <span class="description">{text}</span>
        </span>
      </label>
      {failure.value && <Failure text={failure.value} />}
    </>
  );
}

export function SettingsForm(): VNode {
  const { last: settings, failure, refresh } = useMemo(() => new Fetched(() => call("GET /settings")), []);
  useEffect(() => void refresh(), []);
  return (
    <div class="choices">
      <Switch
        label="Browser notifications"
        text={IS_DEVICE
          ? "While this tab is open, if no desktop shows them."
          : "While a tab of the Inbox is open in this browser, in place of the desktop's."}
        on={notifying.value}
        set={setNotifying}
      />
      {settings.value && STORED.map(({ name, ...words }) => (
        <Switch
          key={name}
          {...words}
          on={settings.value![name]}
          set={async (on) => settings.value = await call("POST /settings", { body: { [name]: on } })}
        />
      ))}
      {failure.value && (
        <Failure text={`The other settings could not be read. ${failure.value}`} retry={refresh} />
      )}
      <NotificationTests />
      {!IS_DEVICE && settings.value && <Devices />}
    </div>
  );
}
