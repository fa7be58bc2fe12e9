/** A whole review, from a real host to the window and back to its model. */
import assert from "node:assert/strict";
import { browse, press, SEND } from "../support/browser.ts";
import { COMMENTS_TEXT, GUIDE, workToReview, writeComments } from "../support/review.ts";
import { claude, codex, pi } from "./drivers.ts";
import { hostScenario } from "./stage.ts";

for (const driver of [claude, codex, pi]) {
  hostScenario(
    driver,
    "the model gets each comment on its working tree, with its place and lines",
    async (stage) => {
      const { box, model } = stage;
      workToReview(box);
      const { text } = await stage.call(await stage.open(), "send_message", { body: GUIDE, diff: "HEAD" });
      assert.match(text, /changes\.diff/);
      const page = await (await browse(box)).tab({ thread: /msg_\w{26}/.exec(text)[0] });
      await press(page, "Alt+O");
      await writeComments(page);
      await press(page, "Alt+N", "2", SEND);
      await model.sees(JSON.stringify(`Answer: Request changes\n\n${COMMENTS_TEXT}`).slice(1, -1));
    },
  );
}
