/** Watching, stopping and commanding a session from the window. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  checkAccessible,
  gone,
  holds,
  press,
  ready,
  replyBox,
  sees,
  SEND,
} from "../support/browser.ts";
import { liveSession, PERMISSION } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";

scenario(
  "a working session shows its step, its steps and its limits, and can be allowed for longer and stopped",
  async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Mend the import", "turn");
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    await host.notify("turn/step", {
      id: "a",
      title: "Reading import.ts",
      input: "import.ts",
      state: "running",
    });
    await host.notify("turn/step", { id: "a", output: "<b>its text</b>", state: "done" });
    await host.notify("turn/step", { id: "b", title: "Running npm test", state: "running" });
    await host.notify("session/usage", {
      model: "scripted-1",
      contextTokens: 50,
      contextLimit: 200,
      costUsd: 1.5,
      limits: [{ name: "weekly", usedPercent: 93 }],
    });
    await page.locator(".row").getByText(/^Running npm test\d+s$/).waitFor();
    await page.locator(".row").getByText("weekly limit 93% used").waitFor();
    assert.equal(
      await page.locator(".usage").textContent(),
      "scripted-1context 25% full$1.50weekly limit 93% used",
    );
    await page.locator(".steps").getByText("Reading import.ts").click();
    await sees(page, "<b>its text</b>");
    await checkAccessible(page);

    await host.raise({
      ...PERMISSION,
      otherAllows: [{ label: "Allow for this session", description: "Every `rm *`" }],
    });
    await sees(page, "Every `rm *`");
    assert.equal(await page.getByRole("radio", { checked: true }).count(), 0);
    await press(page, "3", SEND);
    assert.equal((await host.next("dialog/answer", "taken")).answer.otherAllow, "Allow for this session");

    await ready(page);
    await button(page, "Stop").click();
    await host.next("turn/interrupt", true);
    await host.endTurn({ id: "turn", outcome: "interrupted" });
    await button(page, "Stop").waitFor({ state: "detached" });
    await sees(page, "2 steps");
  },
);

scenario(
  "a slash offers the session's commands and runs the chosen one, and other text stays text",
  async (box) => {
    const host = await liveSession(box);
    await host.finishTurn("Done");
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    const commands = [{ name: "clear", description: "Start anew" }, {
      name: "compact",
      description: "Sum up",
    }];
    await page.keyboard.type("/c");
    await host.next("commands/list", commands);
    await sees(page, "Sum up");
    await checkAccessible(page);
    await press(page, SEND);
    await sees(page, "Choose a command");
    await press(page, "ArrowDown", "Enter");
    await holds(page, "/compact ");
    await page.keyboard.type("keep the plan");
    await button(page, "Run /compact").waitFor();
    await press(page, SEND, SEND);
    await host.next("commands/list", commands);
    assert.partialDeepStrictEqual(await host.next("commands/run", null), {
      name: "compact",
      arguments: "keep the plan",
    });
    await holds(page, "");

    await replyBox(page).fill("/model fast");
    await host.next("commands/list", commands);
    await sees(page, "Pi has no such command that Inbox can run. A Send gives this to the model as text.");
    await replyBox(page).fill("/etc/hosts is wrong");
    await gone(page, "no such command");
    await press(page, SEND);
    assert.match((await host.next("wake/put", "delivered")).text, /\/etc\/hosts is wrong/);

    await host.notify("session/about", { without: ["commands"], lacks: "It has changed." });
    await sees(page, "It has changed.");
    await replyBox(page).fill("/clear");
    await sees(page, "takes no commands from Inbox");
  },
);
