/** The README's first five minutes, step by step, with Claude Code in a repository that has no commit yet. */
import { join } from "node:path";
import { browse, button, radio, ready, replyBox, sees } from "../support/browser.ts";
import { read } from "../support/files.ts";
import { commentAt } from "../support/review.ts";
import { ROOT, scenario } from "../support/sandbox.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import { mainJob } from "./main_job.ts";
import { callWords, Model } from "./model.ts";

const QUESTION = ":::question\nWhich language?\n\n- [ ] English\n- [ ] French\n:::";

scenario(mainJob("an agent is connected, answered, steered and reviewed as the README says"), async (box) => {
  const [, task] = /^> (.*)/m.exec(read(join(ROOT, "README.md")));
  const model = new Model(box);
  await box.ok(["connect", "claude-code"]);
  const claude = await claudeTerminal(box, model);
  const page = await (await browse(box)).tab();
  const open = (text) => page.locator(".row", { hasText: text }).click();
  async function send() {
    await ready(page);
    await button(page, "Send").click();
  }

  model.script = [callWords("send_message", { body: QUESTION })];
  await claude.type(task);
  await model.sees("will arrive by itself");
  await open("Which language?");
  await radio(page, "French").check();
  model.script = [callWords("Write", { file_path: join(box.project, "hello.txt"), content: "Bonjour\n" })];
  model.answer = { words: "The greeting is written." };
  await send();
  await model.sees("Answer: French");
  await open("At a permission prompt");
  await radio(page, "Allow").first().check();
  await send();

  await sees(page.locator(".list"), "The greeting is written.");
  await sees(page.locator(".list"), "Finished");
  await open("The greeting is written.");
  await replyBox(page).fill("Add a second line");
  await send();
  await model.sees("Add a second line");

  await open(task.slice(0, 20));
  await button(page, "Changes").click();
  await commentAt(page, "hello.txt", 1, "Say Salut");
  await send();
  await model.sees("hello.txt:1\\n```\\nBonjour\\n```\\nSay Salut");
});
