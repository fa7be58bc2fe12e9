/** Live sessions: how soon a dialog shows. */
import type { Page } from "playwright-core";
import { browse } from "../tests/support/browser.ts";
import { liveSession, PERMISSION } from "../tests/support/live_session.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { sleep } from "../tests/support/waiting.ts";
import { interleaved, report } from "./measure.ts";

/** Longer than the window rests between two reads, so that no round waits for the one before. */
const REST = 200;

/** The milliseconds from the start of `action` until the list has a row with that text. */
export async function untilListed(page: Page, text: string, action: () => Promise<unknown>): Promise<number> {
  await sleep(REST);
  const watcher = await page.evaluateHandle((text) => ({
    listed: new Promise<number>((done) =>
      new MutationObserver((_, observer) => {
        if (!document.querySelector(".list")?.textContent.includes(text)) return;
        observer.disconnect();
        done(Date.now());
      }).observe(document.body, { subtree: true, childList: true })
    ),
  }), text);
  const started = Date.now();
  await action();
  return await watcher.evaluate(({ listed }) => listed) - started;
}

export async function showingDialogs(): Promise<void> {
  await using box = new Sandbox();
  const [agent, host] = [await box.agent(), await liveSession(box)];
  const page: Page = await (await browse(box, { realTime: true })).tab();
  const [dialog, message] = await interleaved(40, [
    async () => {
      const key = crypto.randomUUID();
      const time = await untilListed(
        page,
        key,
        () => host.notify("dialog/open", { ...PERMISSION, key, detail: key }),
      );
      await host.notify("dialog/close", { key });
      return time;
    },
    () => {
      const body = crypto.randomUUID();
      return untilListed(page, body, () => agent.send(body));
    },
  ]);
  report("A host's dialog to its row in the window", dialog, "the same for `send_message`", message);
}
