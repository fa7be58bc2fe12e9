/** Takes the README's picture from a running Inbox. */
import { join } from "node:path";
import { browse } from "./support/browser.ts";
import { seedDemo } from "./support/demo.ts";
import { liveSession } from "./support/live_session.ts";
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
