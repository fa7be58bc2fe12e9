/** The loop, the keys and quoting in the browsers that are not Chromium. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { workToReview } from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { BROWSERS, openIn } from "./webdriver.ts";

const SEND = "Control+Enter";

for (const [name, browser] of Object.entries(BROWSERS)) {
  scenario(`${name}: a question arrives, is answered by mouse, and wakes its asker once`, async (box) => {
    const agent = await box.agent();
    const other = await agent.send(ask("Other?"));
    await box.api(`threads/${other.thread_id}/draft`, { revision: 0, text: "Half-writ" });
    const tab = await openIn(box, browser);
    const { thread_id } = await agent.send(`${QUEUE}\n\`\`\`ts\nconst a = 1;\n\`\`\``);
    const waiting = agent.wait({});
    await tab.click(".row", "Which queue?");
    await tab.shows(".hljs-keyword", "const");
    await tab.click(".choice", "SQS");
    await tab.press("ArrowDown");
    await tab.shows(".progress", "1 of 1 question answered · Saved");
    await tab.click(".composer .primary", "Send", 2);
    assert.match((await waiting).reply.body, /Answer: SQS$/);
    await tab.shows(".head h2", "Other?");
    await box.untilDeliveries(thread_id, "delivered");
    assert.deepEqual(await box.deliveries(other.thread_id), []);
  });

  scenario(`${name}: the keys pick, type, send, resolve and undo`, async (box) => {
    const agent = await box.agent();
    await agent.send(`${ask("Branch?", [])}\n${ask("Regions?", ["EU", "US"], "-multi")}\n${QUEUE}`);
    const next = await agent.send(ask("Next?"));
    const tab = await openIn(box, browser);
    await tab.press("Enter");
    await tab.click(".head h2", "Branch?");
    await tab.type("feature-x");
    await tab.shows(".question.current textarea", "feature-x");
    await tab.press("Enter", "2", "Enter", "Alt+a", "Alt+r", ..."see you");
    await tab.shows(".outgoing", "Your words");
    await tab.press(SEND, SEND);
    assert.match((await agent.wait({})).reply.body, /see you.*> feature-x.*Answer:\n- US\n.*Answer: Redis/s);
    await tab.shows(".head h2", "Next?");
    await tab.shows(".head .button:not([aria-disabled])", "Resolve");
    await tab.press("Alt+Shift+E");
    await tab.shows(".empty", "All answered");
    await tab.press("Control+k", ..."undo", "Enter");
    await tab.shows(".head h2", "Next?");
    const { resolved_at, messages } = await box.thread(next.thread_id);
    assert.deepEqual([resolved_at, messages.length], [null, 1]);
  });

  scenario(
    `${name}: a quote takes what is selected, with its file and lines, and a paste finds its field`,
    async (box) => {
      const agent = await box.agent();
      write(join(box.project, "notes.txt"), "alpha\nbravo\ncharlie\ndelta\n");
      await agent.send("Here is the plan for today.", { subject: "Plan", attachments: ["notes.txt"] });
      const tab = await openIn(box, browser);
      await tab.press("Enter");
      await tab.select(".message", "the plan");
      await tab.click(".quoting", "Quote");
      await tab.type("Why?");
      await tab.select(".message", "today");
      await tab.press("Control+c");
      await tab.click(".head h2", "Plan");
      await tab.press("Control+v");
      await tab.shows("#reply", "Why?today");
      await tab.click(".file", "notes.txt");
      await tab.select(".code-lines", "bravo", "charlie");
      await tab.shows(".quoting");
      await tab.press("Alt+q");
      await tab.type("No.");
      await tab.shows("#reply", "No.");
      await tab.press(SEND);
      assert.equal(
        (await agent.wait({})).reply.body,
        "> the plan\n\nWhy?today\n\nIn notes.txt, lines 2–3:\n> bravo\n> charlie\n\nNo.",
      );
    },
  );

  scenario(`${name}: a diagram is drawn, and a diff takes a comment`, async (box) => {
    workToReview(box);
    const agent = await box.agent();
    await agent.send("```mermaid\ngraph LR; A-->B\n```", { subject: "Plan", diff: "HEAD" });
    const tab = await openIn(box, browser);
    await tab.press("Enter");
    await tab.shows(".diagram img");
    await tab.press("Alt+o");
    await tab.shows(".file-diff .changed");
    await tab.press("Alt+Shift+>", "Alt+Shift+>", "Alt+.");
    await tab.shows(".numbers:focus");
    await tab.type("Why?");
    await tab.shows(".comment textarea:focus", "Why?");
    await tab.click(".composer .primary", "Send");
    assert.match((await agent.wait({})).reply.body, /^### src\/backoff\.ts:1\n.*\nWhy\?$/ms);
  });
}
