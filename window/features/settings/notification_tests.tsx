/** Sends a test through each outlet, and shows what became of it. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { TEST_NOTIFICATION } from "../../../core/attention/text.ts";
import { messageOf } from "../../../core/errors.ts";
import { Button } from "../../basics/parts.tsx";
import { IS_DEVICE } from "../../basics/screen.ts";
import { call } from "../../state/connection/api.ts";
import { isAllowed } from "../../state/notifying/notifying.ts";
import { showInBrowser } from "../../state/notifying/show.ts";

/** `send` resolves with why it failed, or with null. */
function Test({ label, send }: { label: string; send(): Promise<string | null> }): VNode {
  const result = useSignal("");
  async function run(): Promise<void> {
    result.value = "Sending…";
    const failure = await send().catch(messageOf);
    result.value = failure ? `Not sent. ${failure}` : "Sent.";
  }
  return (
    <div class="line">
      <Button label={label} run={run} />
      <span class="description" aria-live="polite">{result.value}</span>
    </div>
  );
}

async function testBrowser(): Promise<string | null> {
  return isAllowed() ? await showInBrowser(TEST_NOTIFICATION) : "Browser notifications are off.";
}

async function testOnServer(outlet: "desktop" | "command"): Promise<string | null> {
  return (await call("POST /notify/test", { body: { outlet } })).failure;
}

export function NotificationTests(): VNode {
  return (
    <section class="settings-section" aria-label="Send a test">
      <h3>Send a test</h3>
      <Test label="Test the browser" send={testBrowser} />
      {!IS_DEVICE && <Test label="Test the desktop" send={() => testOnServer("desktop")} />}
      {!IS_DEVICE && <Test label="Test the notify command" send={() => testOnServer("command")} />}
    </section>
  );
}
