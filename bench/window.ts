/** The window in Chromium: a long thread beside a thread of one message. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import { browse, gif } from "../tests/support/browser.ts";
import { write } from "../tests/support/files.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { interleaved, report, type Summary } from "./measure.ts";
import { BODY } from "./small.ts";

const LONG = 5_000;

function exactly(value: number): Summary {
  return { median: value, p95: value };
}

/** The milliseconds from a press of the key to the end of the first frame in which `selector` is drawn. */
export function keyToPaint(page: Page, key: string, selector: string): Promise<number> {
  return inputToPaint(page, "keydown", () => page.keyboard.press(key), selector);
}

/** The same from any event that `act` causes. */
export async function inputToPaint(
  page: Page,
  type: "keydown" | "click",
  act: () => Promise<void>,
  selector: string,
): Promise<number> {
  const timer = await page.evaluateHandle(([type, selector]) => ({
    painted: new Promise<number>((done) =>
      addEventListener(type, async (event) => {
        if ("key" in event && event.key === "Alt") return;
        do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
        // A timer that is set in an animation frame runs once that frame is painted.
        setTimeout(() => done(performance.now() - event.timeStamp));
      })
    ),
  }), [type, selector] as const);
  await act();
  return timer.evaluate(({ painted }) => painted);
}

/** A window on an Inbox with one thread of that many unread messages, each with a question. */
async function windowOn(box: Sandbox, messages: number): Promise<Page> {
  const agent = await box.agent();
  let reply_to: string | undefined;
  for (let i = 0; i < messages; i++) reply_to = (await agent.send(BODY, { reply_to })).thread_id;
  return (await browse(box)).tab();
}

/** Each round starts from a new page, so that nothing of the thread is known. */
export async function opening(page: Page): Promise<number> {
  await page.goto(page.url().split("#")[0]!);
  await page.locator(".row").first().waitFor();
  return keyToPaint(page, "Enter", ".messages");
}

async function requestsWhile(page: Page, action: () => Promise<unknown>): Promise<string[]> {
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  await action();
  return [...urls];
}

export async function longThread(): Promise<void> {
  await using long = new Sandbox();
  await using short = new Sandbox();
  const pages = [await windowOn(long, LONG), await windowOn(short, 1)];
  const baseline = "the same with one message";
  async function compare(name: string, probe: (page: Page, round: number) => Promise<number>): Promise<void> {
    const [own, theirs] = await interleaved(60, pages.map((page) => (round: number) => probe(page, round)));
    report(name, own!, baseline, theirs!);
  }
  await compare("Opening 5,000 unread messages", opening);
  await compare(
    "A pick to its paint, with 5,000 messages",
    async (page, round) => {
      await page.locator(".current .typed").selectText();
      return keyToPaint(page, round % 2 ? "1" : "2", ".outgoing");
    },
  );
  for (const page of pages) await page.keyboard.press("Alt+R");
  await compare(
    "A typed key to its paint, with 5,000 messages",
    (page) => keyToPaint(page, "x", "#reply"),
  );

  const page = pages[0]!;
  await page.locator("#reply").fill("");
  await page.getByText("· Saved").waitFor();
  const urls = await requestsWhile(page, async () => {
    await page.keyboard.type("y".repeat(50), { delay: 150 });
    await page.getByText("· Saved").waitFor();
  });
  report(
    "Requests for 50 characters, typed 150 ms apart",
    exactly(urls.length),
    "the characters",
    exactly(50),
    "",
  );
  const reads = urls.filter((url) => /\/threads\/\w+\?/.test(url)).length;
  report("Of those, reads of the thread", exactly(reads), "the characters", exactly(50), "");
}

export async function heavyContent(): Promise<void> {
  await using box = new Sandbox();
  const agent = await box.agent();
  let reply_to: string | undefined;
  for (let message = 0; message < 6; message++) {
    const attachments = Array.from(
      { length: 20 },
      (_, i) => write(join(box.project, `${i}.gif`), gif(message, i)),
    );
    reply_to = (await agent.send("Pictures", { reply_to, attachments })).thread_id;
  }
  const page: Page = await (await browse(box)).tab();
  const urls = await requestsWhile(page, async () => {
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => [...document.images].filter((each) => each.naturalWidth).length === 120);
    await page.waitForTimeout(3_000);
  });
  const fetches = urls.filter((url) => url.includes("/blobs/")).length;
  report("Fetches in a thread with 120 images", exactly(fetches), "the images", exactly(120), "");

  /** The longest time between two frames, from the opening of a thread until its last block is highlighted. */
  async function longestFrame(language: string): Promise<number> {
    const { thread_id } = await agent.send(
      `\`\`\`${language}\n${"deadbeef".repeat(3_500)}\n\`\`\`\n\`\`\`ts\nlet a\n\`\`\``,
    );
    return page.evaluate(async (id) => {
      location.hash = `thread=${id}`;
      let [longest, last] = [0, performance.now()];
      const before = document.querySelector(".messages");
      while (before?.isConnected || !document.querySelector(".hljs-keyword")) {
        await new Promise(requestAnimationFrame);
        [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
      }
      return longest;
    }, thread_id);
  }
  const [own, plain] = await interleaved(7, [() => longestFrame("toml"), () => longestFrame("")]);
  report("The longest frame with 28,000 hex digits as `toml`", own, "the same as plain text", plain);
}
