/** A whole session of a real host on a joined machine, run from a phone-sized window alone. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, radio, ready, replyBox, sees } from "../support/browser.ts";
import { read, write } from "../support/files.ts";
import { pipeInto } from "../support/machines.ts";
import { Sandbox } from "../support/sandbox.ts";
import { killStarted, terminalsOf } from "../support/starts.ts";
import { callWords } from "./model.ts";
import { hostScenario } from "./stage.ts";
import { startedClaude } from "./startable.ts";

const shell = (command) => callWords("Bash", { command, description: "Run it" });

hostScenario(
  startedClaude,
  "is started, allowed, stopped, corrected, killed and resumed from a phone",
  async ({ box: far, model }) => {
    const near = new Sandbox();
    far.defer(() => near[Symbol.asyncDispose]());
    write(
      join(far.home, ".claude", "settings.json"),
      JSON.stringify({ permissions: { defaultMode: "default" } }),
    );
    await far.ok(["send"], { input: "This project is known" });
    await near.ok(["machine", "add", "devbox", "--", ...pipeInto(far)]);
    const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
    const page = await (await browse(near, phone)).tab();
    async function tap(name) {
      await ready(page);
      await button(page, name).tap();
    }

    model.script = [shell("node -e 1"), shell("node -e 1"), shell("touch lingers; sleep 600")];
    await button(page, "New session").tap();
    await page.getByLabel("Machine").selectOption("devbox");
    await page.getByLabel("In a new git worktree").check();
    await page.getByLabel("Branch").fill("paint");
    await page.getByLabel("Task").fill("Paint it red");
    await button(page, "Start").dblclick();
    await radio(page, "Allow for this session").check();
    await tap("Send");
    await page.locator(".detail", { hasText: "lingers" }).waitFor();
    await page.getByRole("radio", { name: "Allow", exact: true }).check();
    await tap("Send");
    await page.locator(".step.running", { hasText: "sleep 600" }).waitFor();
    await page.locator(".open-prompt").waitFor({ state: "detached" });
    await tap("Stop");
    await sees(page, "Interrupted");

    model.answer = { words: "It is blue now." };
    await replyBox(page).fill("No, blue");
    await tap("Send");
    await page.locator(".messages").getByText("It is blue now.").first().waitFor();
    assert.equal((await terminalsOf(far)).length, 1);
    assert.match(read(`${far.project}.worktrees/paint/.git`), /^gitdir/);
    assert.ok(Deno.statSync(`${far.project}.worktrees/paint/lingers`).isFile);

    await killStarted(far);
    await sees(page, "This session has closed");
    model.answer = { words: "Two coats." };
    await replyBox(page).fill("Another coat");
    await tap("Resume and send");
    await page.locator(".messages").getByText("Two coats.").first().waitFor();
    assert.equal(model.requests.filter(({ text }) => text.includes("Another coat")).length, 1);
    assert.deepEqual(near.problems, []);
  },
);
