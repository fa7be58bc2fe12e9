/** Starting a session from the window, with a stand-in for the host in a real tmux. */
import assert from "node:assert/strict";
import { browse, button, checkAccessible, sees, showsThread } from "../support/browser.ts";
import { fakeHost } from "../support/fake_host.ts";
import { POSIX, scenario } from "../support/sandbox.ts";

scenario(
  "a start that fails shows its screen, and gives its whole task back for another try",
  async (box) => {
    const host = await fakeHost(box);
    host.behave("exit");
    await box.ok(["send"], { input: "This project is known" });
    const page = await (await browse(box, { failures: /409/ })).tab();
    await button(page, "New session").click();
    await page.getByLabel("In a new git worktree").check();
    await page.getByLabel("Branch").fill("paint");
    await page.getByLabel("Task").fill("Paint it");
    await page.reload();
    await button(page, "New session").click();
    await page.getByLabel("Branch").waitFor();
    await checkAccessible(page);
    await button(page, "Start").click();
    await sees(page, "No API key");
    await checkAccessible(page);

    host.behave("work");
    await button(page, "Cancel it, and edit the task").click();
    assert.deepEqual([
      await page.getByLabel("Branch").inputValue(),
      await page.getByLabel("Task").inputValue(),
    ], ["paint", "Paint it"]);
    await button(page, "Start").dblclick();
    await showsThread(page, "Paint it");
    await sees(page, "Delivered to Pi");
    assert.deepEqual(host.launches().map(({ cwd }) => cwd), Array(2).fill(`${box.project}.worktrees/paint`));
    assert.equal(host.wakesWith("Paint it"), 1);
  },
  { ignore: !POSIX },
);
