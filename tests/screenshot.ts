/** Takes the manual's pictures from a running Inbox. */
import { join } from "node:path";
import { browse } from "./support/browser.ts";
import { seedDemo } from "./support/demo.ts";
import { liveSession } from "./support/live_session.ts";
import { fileOf, GUIDE, numberOf, workToReview } from "./support/review.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";

await using box = new Sandbox();
const { stopped, claude, codex, pi } = await seedDemo(box);
// The seeding agents have no adapter, so scripted ones speak for their sessions.
const [working, blocked, idle] = await Promise.all(
  [[claude, "claude-code", "Multi-currency checkout"], [codex, "codex", "Webhook retries"], [
    pi,
    "pi",
    "Move the docs",
  ]]
    .map(async ([agent, name, title]) => {
      const { session, worktree } = (await box.rows()).find(({ author }) =>
        author.host === agent.defaults.agent_host
      ).author;
      return liveSession(box, session, { name, cwd: worktree, about: { title } });
    }),
);
await working.tell("busy");
await blocked.raise({ kind: "permission", title: "Run this command?", detail: "npm run db:reset" });
await idle.finishTurn("All links check out.");
const browser = await browse(box, { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });
const page = await browser.tab({ thread: stopped.thread_id });
await page.keyboard.press("1");
await page.getByText("1 of 1 question answered · Saved").waitFor();
await page.screenshot({ path: join(ROOT, "docs", "window.png") });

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
