/** A file that the person attaches is sent, or stays in sight with the reason why not. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import {
  browse,
  button,
  gone,
  holdBack,
  intercept,
  outgoing,
  press,
  repliesIn,
  replyBox,
  sees,
  SEND,
} from "../support/browser.ts";
import { write } from "../support/files.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

async function opened(box) {
  const asked = await (await box.agent()).send("Send me the logs");
  const page = await (await browse(box, { failures: /net::ERR_/ })).tab({ thread: asked.thread_id });
  const sentNames = async () => {
    await sees(page, "Sent: ");
    return (await repliesIn(box, asked)).map(({ attachments }) => attachments.map(({ name }) => name));
  };
  return { asked, page, sentNames };
}

async function attach(page, ...files) {
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Attach a file").click();
  await (await choosing).setFiles(
    files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
  );
}

scenario(
  "an upload shows its progress, Send waits for it, and files keep their order and number",
  async (box) => {
    const { asked, page, sentNames } = await opened(box);
    const release = await holdBack(page, "**/blobs", { times: 1 });
    await attach(page, ["z.log", "slow"], ["b.log", "same"], ["a.log", "same"]);
    await page.getByRole("progressbar", { name: "Uploading z.log" }).waitFor();
    assert.deepEqual(await outgoing(page), ["3 files | to test-agent"]);
    await press(page, SEND);
    await sees(page, "Sending…");
    assert.deepEqual(await repliesIn(box, asked), []);
    release();
    assert.deepEqual(await sentNames(), [["z.log", "b.log", "a.log"]]);
  },
);

scenario("a failed upload stays, stops Send, and goes with the Retry", async (box) => {
  const { asked, page, sentNames } = await opened(box);
  await intercept(page, "**/blobs", (route) => route.abort());
  await replyBox(page).fill("See the log");
  await attach(page, ["run.log", "text"]);
  await sees(page, "Not uploaded.");
  await press(page, SEND);
  await sees(page, "Not sent: “run.log” did not upload.");
  assert.deepEqual(await repliesIn(box, asked), []);
  await page.unrouteAll();
  await button(page.locator(".composer > .problem"), "Retry").click();
  assert.deepEqual(await sentNames(), [["run.log"]]);
});

scenario(
  "removing a failed upload clears its error, and one of two equal files can be removed",
  async (box) => {
    const { page, sentNames } = await opened(box);
    await intercept(page, "**/blobs", (route) => route.abort(), { times: 1 });
    await attach(page, ["bad.log", "text"], ["a.log", "same"], ["b.log", "same"]);
    await sees(page, "Not uploaded.");
    await button(page, "Remove bad.log").click();
    await gone(page, "Not uploaded.");
    await until(async () => await page.locator(".composer .file").count() === 2);
    await button(page, "Remove a.log").click();
    await press(page, SEND);
    assert.deepEqual(await sentNames(), [["b.log"]]);
  },
);

scenario("a dropped folder is refused by name, and the file beside it is attached", async (box) => {
  const { page, sentNames } = await opened(box);
  const files = [join(box.project, "src"), write(join(box.root, "notes.txt"), "text")];
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", {
      type,
      x: 900,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
  await sees(page, "A folder cannot be attached: “src”.");
  await page.locator(".composer .file").waitFor();
  assert.equal(await page.getByText("Disconnected").count(), 0);
  await press(page, SEND);
  assert.deepEqual(await sentNames(), [["notes.txt"]]);
});

scenario(
  "a file that is too large is refused by name, and the others of its drop are attached",
  async (box) => {
    const { page, sentNames } = await opened(box);
    await attach(page, ["a.log", "text"], ["huge.log", "x".repeat(26 * 2 ** 20)], ["b.log", "more"]);
    await sees(page, /“huge\.log”.*25 MiB/);
    await press(page, SEND);
    assert.deepEqual(await sentNames(), [["a.log", "b.log"]]);
  },
);
