/** Live sessions: how soon a dialog shows, and what one change costs. */
import type { Page } from "playwright-core";
import { browse } from "../tests/support/browser.ts";
import { LARGE_PERMISSION, liveSession, PERMISSION, startSessions } from "../tests/support/live_session.ts";
import { cpuOf } from "../tests/support/processes.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { sleep } from "../tests/support/waiting.ts";
import { interleaved, type Probe, report } from "./measure.ts";

/** Longer than the window rests between two reads and a shim between two steps, so that no round waits for the one before. */
const REST = 450;

/** The milliseconds from the start of `action` until the list, or another part of the window, has that text. */
export async function untilListed(
  page: Page,
  text: string,
  action: () => Promise<unknown>,
  part = ".list",
): Promise<number> {
  await sleep(REST);
  const watcher = await page.evaluateHandle(({ text, part }) => ({
    listed: new Promise<number>((done) =>
      new MutationObserver((_, observer) => {
        if (!document.querySelector(part)?.textContent.includes(text)) return;
        observer.disconnect();
        done(Date.now());
      }).observe(document.body, { subtree: true, childList: true, characterData: true })
    ),
  }), { text, part });
  const started = Date.now();
  await action();
  return await watcher.evaluate(({ listed }) => listed) - started;
}

export async function showingSteps(): Promise<void> {
  await using box = new Sandbox();
  const [agent, host] = [await box.agent(), await liveSession(box)];
  await host.startTurn("Go on");
  const page: Page = await (await browse(box)).tab({ thread: host.conversationId });
  const [step, message] = await interleaved(30, [
    () => {
      const id = crypto.randomUUID();
      return untilListed(
        page,
        id,
        () => host.notify("turn/step", { id, title: id, state: "running" }),
        ".steps",
      );
    },
    () => {
      const body = crypto.randomUUID();
      return untilListed(page, body, () => agent.send(body));
    },
  ]);
  report("A step to its line in the conversation", step, "a `send_message` to its row", message);
}

export async function showingDialogs(): Promise<void> {
  await using box = new Sandbox();
  const [agent, host] = [await box.agent(), await liveSession(box)];
  const page: Page = await (await browse(box)).tab();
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

/** Each gives a total that only grows: the server's CPU in milliseconds, and what the tab has downloaded in KiB. */
type Meter = (box: Sandbox, page: Page) => Promise<number>;
const serverCpu: Meter = (box) => Promise.resolve(cpuOf(box.registry.pid) / 1e6);
const downloaded: Meter = (_, page) =>
  page.evaluate(() =>
    performance.getEntriesByType("resource").reduce((sum, each) => sum + each.toJSON().transferSize, 0) / 1024
  );

/** Measures from a session's turning idle until an open tab has shown that. */
async function turningIdle(
  box: Sandbox,
  meter: Meter,
  others: number,
  dialog?: typeof PERMISSION,
): Promise<Probe> {
  const host = await liveSession(box, "measured");
  await host.notify("session/about", { title: "Measured" });
  await startSessions(box, host, others);
  const page: Page = await (await browse(box)).tab();
  if (dialog) {
    await (await liveSession(box, "blocked")).raise(dialog);
    await page.locator(".row").click();
    await page.locator(".detail").waitFor();
  }
  await page.evaluate("performance.setResourceTimingBufferSize(10_000)");
  async function turn(event: string, state: string): Promise<void> {
    await host.tell(event);
    await page.locator(".agents button", { hasText: "Measured" }).locator(`.presence.${state}`).waitFor();
    await sleep(REST);
  }
  return async () => {
    await turn("busy", "working");
    const before = await meter(box, page);
    await turn("idle", "idle");
    return await meter(box, page) - before;
  };
}

export async function changingSessions(): Promise<void> {
  {
    await using one = new Sandbox(), many = new Sandbox();
    const [among200, alone] = await interleaved(30, [
      await turningIdle(many, serverCpu, 199),
      await turningIdle(one, serverCpu, 0),
    ]);
    report("The server's CPU for one session's change, among 200", among200, "with no other", alone);
  }
  await using large = new Sandbox(), small = new Sandbox();
  const [besideLarge, besideSmall] = await interleaved(10, [
    await turningIdle(large, downloaded, 0, LARGE_PERMISSION),
    await turningIdle(small, downloaded, 0, PERMISSION),
  ]);
  report(
    "What a tab downloads for it, beside an open prompt of 1 MB",
    besideLarge,
    "beside one of a line",
    besideSmall,
    "KiB",
  );
}
