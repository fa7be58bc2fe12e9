/** Takes the picture of a review from a running Inbox. */
import { join } from "node:path";
import { browse } from "./support/browser.ts";
import { fileOf, GUIDE, numberOf, workToReview } from "./support/review.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";

await using box = new Sandbox();
await box.start();
const browser = await browse(box, { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });

const folder = box.repository("webhooks", "backoff");
workToReview(box, folder);
const author = await box.agent({ name: "Claude Code", cwd: folder });
const review = await browser.tab({ thread: (await author.send(GUIDE, { diff: "HEAD" })).thread_id });
await review.keyboard.press("Alt+O");
await numberOf(fileOf(review, "src/retry.ts"), 3).click();
await review.keyboard.type("Eight tries is over four minutes. Five will do.");
await review.getByRole("radio", { name: "Request changes" }).check();
await review.getByText("1 of 1 question answered · Saved").waitFor();
await review.locator(".viewer .hljs-keyword").first().waitFor();
await review.screenshot({ path: join(ROOT, "docs", "review.png") });
