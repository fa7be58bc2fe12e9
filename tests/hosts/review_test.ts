/** A whole review, from a real host to the window and back to its model. */
import assert from "node:assert/strict";
import { browse, button, press, sees, SEND } from "../support/browser.ts";
import {
  changesRequested,
  commentAt,
  commit,
  earlierComments,
  editsIn,
  GUIDE,
  workToReview,
  writeComments,
} from "../support/review.ts";
import { claude, codex, pi } from "./drivers.ts";
import { callWords } from "./model.ts";
import { idle } from "./person.ts";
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
      const [thread] = /msg_\w{26}/.exec(text);
      const page = await (await browse(box)).tab({ thread });
      await press(page, "Alt+O");
      await writeComments(page);
      await press(page, "Alt+N", "2", SEND);
      await model.sees(JSON.stringify(changesRequested(thread)).slice(1, -1));
    },
  );
}

hostScenario(pi, "a session that calls no tool of Inbox is reviewed in two rounds", async (stage) => {
  const { box, model } = stage;
  const source = "export function limit() {\n  return 1;\n}\n";
  commit(box, Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`f${i + 10}.ts`, source])));
  await box.start();
  const host = await stage.open();
  await stage.call(host, "bash", { command: "sed -i 's/return 1/return 2/' f*.ts" });
  const page = await (await browse(box)).tab({ thread: (await idle(box)).conversation_id });
  await button(page, "Changes").click();
  await button(page, "20 files").waitFor();
  for (const name of ["f10.ts", "f11.ts", "f12.ts"]) await commentAt(page, name, 2, `Make it 3 in ${name}`);
  model.script = [callWords("bash", { command: "sed -i 's/return 2/return 3/' f10.ts f12.ts" })];
  await button(page, "Send").click();
  const { text } = await model.sees("Make it 3 in f10.ts");
  assert.equal(text.match(/### f1[012]\.ts:2\\n```\\n {2}return 2;\\n```\\nMake it 3/g).length, 3);

  await sees(page, "The working tree has changed");
  await button(page, "Show it as it is now").click();
  await button(page, "3 files").waitFor();
  await page.getByText("Not changed since", { exact: true }).waitFor();
  assert.deepEqual(await editsIn(page), ["  return 2;", "  return 3;", "  return 2;", "  return 3;"]);
  assert.deepEqual(await earlierComments(page), [
    "return 3; | Changed since | Make it 3 in f10.ts",
    "return 2; | Not changed since | Make it 3 in f11.ts",
    "return 3; | Changed since | Make it 3 in f12.ts",
  ]);
});
