/** Takes the README's picture from a running Inbox. */
import { join } from "node:path";
import { browse } from "./support/browser.ts";
import { seedDemo } from "./support/demo.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";

await using box = new Sandbox();
const { stopped } = await seedDemo(box);
const browser = await browse(box, { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });
const page = await browser.tab({ thread: stopped.thread_id });
await page.keyboard.press("1");
await page.getByText("1 of 1 question answered · Saved").waitFor();
await page.screenshot({ path: join(ROOT, "docs", "window.png") });
