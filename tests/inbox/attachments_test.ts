/** Files, from an agent to the window and back. */
import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { localImages } from "../../core/attachments.ts";
import { listDir } from "../../system/files.ts";
import { browse, button, checkAccessible, press, radio, replyBox, saved, sees } from "../support/browser.ts";
import { read, write } from "../support/files.ts";
import { rawRequest } from "../support/net.ts";
import { memoryOf } from "../support/processes.ts";
import { LINUX, POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const MIB = 2 ** 20;
const DIFF =
  "--- a/queue.ts\n+++ b/queue.ts\n@@ -1,2 +1,2 @@\n-const tries = 1;\n+const tries = 5;\n run();\n";
const blobs = (box) => listDir(join(box.dir, "blobs")).map(({ name }) => name);
const chip = (page, name) => page.locator(".file", { hasText: name });

async function png(page, width) {
  const url = await page.evaluate((width) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height: 90 });
    Object.assign(canvas.getContext("2d"), { fillStyle: `hsl(${width} 60% 70%)` }).fillRect(0, 0, width, 90);
    return canvas.toDataURL();
  }, width);
  return Uint8Array.fromBase64(url.split(",")[1]);
}

/** Pastes or drops a file, as the browser does for one from the clipboard or the desktop. */
function give(page, type, name, bytes) {
  return page.evaluate(([type, name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name));
    const init = { bubbles: true, clipboardData: data, dataTransfer: data };
    document.activeElement.dispatchEvent(
      type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init),
    );
  }, [type, name, [...bytes]]);
}

scenario("pictures, a plan and a diff show as sent, and a quote and a screenshot go back", async (box) => {
  const agent = await box.agent();
  const browser = await browse(box);
  const first = await browser.tab();
  const files = Object.entries({
    "a.png": await png(first, 200),
    "b two.png": await png(first, 300),
    "plan.md": "\ufeff# The plan\r\n\r\nFirst, measure.\r\n\r\n- Then cut\r\n- Then ship\r\n",
    "fix.diff": DIFF,
  }).map(([name, content]) => write(join(box.project, name), content));
  const shot = await png(first, 50);
  const { thread_id, attachments } = await agent.send(
    ":::question\nA or B?\n- [ ] Narrow ![first](a.png)\n- [ ] Wide — ![second](./b%20two.png)\n:::\n`![code](none.png)`",
    { attachments: JSON.stringify(["plan.md", files[3], "a.png"]) },
  );
  assert.deepEqual(attachments, files.map((path) => basename(path)));
  write(files[0], "changed");
  for (const path of files.slice(1)) Deno.removeSync(path);

  const page = await browser.tab({ thread: thread_id });
  const widths = () =>
    page.locator(".choice img").evaluateAll((all) => `${all.map((img) => img.naturalWidth)}`);
  await until(async () => await widths() === "200,300");
  await page.getByRole("img", { name: "second" }).click();
  await button(page, "Zoom in").click();
  await page.locator(".viewer").getByText("150%").waitFor();
  assert.equal(await page.locator("input:checked").count(), 0);
  await checkAccessible(page);

  await chip(page, "plan.md").click();
  await page.locator(".viewer").getByRole("heading", { name: "The plan" }).waitFor();
  await page.getByText("Then cut").click({ clickCount: 3 });
  await button(page, "Quote").click();
  await page.keyboard.type("Not yet.");
  await chip(page, "fix.diff").click();
  await page.locator(".viewer .added .hljs-keyword").waitFor();
  await page.locator(".viewer .added code").selectText();
  await button(page, "Quote").waitFor();
  await checkAccessible(page);
  await press(page, "Alt+Q");
  await give(page, "paste", "shot.png", shot);
  await chip(page, "shot.png").locator("img").waitFor();
  await saved(page);
  await page.reload();
  await chip(page, "shot.png").waitFor();
  await radio(page, "Wide").check();
  await give(page, "drop", "notes.txt", new TextEncoder().encode("dropped"));
  await press(page, "Control+Enter");

  const { content, structuredContent: { reply } } = await agent.raw("wait_for_reply", {});
  assert.match(
    reply.body,
    /In plan\.md, line 5:\n> Then cut\n\nNot yet\.\n\nIn queue\.ts, line 1:\n> const tries = 5;\n/,
  );
  const [[, image], [, notes]] = reply.body.matchAll(/^Attached: .*?, at (.*)$/gm);
  assert.deepEqual([image.slice(-4), Deno.readFileSync(image), read(notes)], [".png", shot, "dropped"]);
  assert.deepEqual(content.slice(1), [{ type: "image", mimeType: "image/png", data: shot.toBase64() }]);
  assert.equal(await (await browser.tab({ thread: thread_id }).then(replyBox)).inputValue(), "");
});

scenario("HTML, SVG and odd names are harmless and stay readable, and a blob needs the key", async (box) => {
  const script = "<script>top.ran = 1; console.error('ran')</script>";
  const contents = {
    "page.html": script,
    "fake.png": `<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = 1">${script}</svg>`,
    "設計.md": script,
    ...(POSIX && { '"it\'s" <b>\nnew.svg': script, "..\\..\\up.txt": script }),
    "data.bin": new Uint8Array([0, 1, 2]),
  };
  const attachments = Object.entries(contents).map(([name, content]) =>
    write(join(box.project, name), content)
  );
  const { thread_id } = await (await box.agent()).send("![picture](fake.png)", { attachments });
  const stored = (await box.thread(thread_id)).messages[0].attachments;
  const page = await (await browse(box)).tab({ thread: thread_id });
  for (const name of Object.keys(contents).slice(0, -1)) {
    await chip(page, name.replace("\n", " ")).click();
    await page.locator(".viewer").getByText("top.ran").first().waitFor();
  }
  const [download] = await Promise.all([page.waitForEvent("download"), chip(page, "data.bin").click()]);
  assert.deepEqual([download.suggestedFilename(), [...Deno.readFileSync(await download.path())]], [
    "data.bin",
    [0, 1, 2],
  ]);
  assert.deepEqual([
    await page.evaluate("globalThis.ran"),
    await page.locator("body :is(script, img)").count(),
  ], [undefined, 0]);

  const [{ sha256 }] = stored;
  const url = `${box.registry.url}/api/inbox/blobs/${sha256}`;
  assert.equal((await fetch(url)).status, 401);
  const { headers } = await fetch(url, { headers: { authorization: `Bearer ${box.key}` } });
  assert.deepEqual(["content-type", "content-disposition"].map((name) => headers.get(name)), [
    "application/octet-stream",
    "attachment",
  ]);
  assert.equal((await box.api("blobs/..%2Fwindow.key")).status, 404);
  const { body } = await box.reply(thread_id, "", { attachments: [{ sha256, name: "../../x\n.sh/../y" }] });
  assert.equal(dirname(body.slice("Attached: ../../x .sh/../y, at ".length)), join(box.dir, "copies"));
  const stolen = await box.api(`messages/${thread_id}/reply`, {
    idempotency_key: "k",
    attachments: [{ sha256: "../window.key", name: "x" }],
  });
  assert.equal(stolen.status, 404);
});

scenario(
  "an agent's edit of the file that it got changes no history, and a delete erases the copy",
  async (box) => {
    const agent = await box.agent();
    const { thread_id } = await agent.send("Send the config");
    const { sha256 } = await box.upload("original");
    await box.reply(thread_id, "", { attachments: [{ sha256, name: "app.toml" }] });
    const [, path] = /, at (.*\.toml)$/.exec((await agent.wait({})).reply.body);
    Deno.writeTextFileSync(path, "edited");
    assert.equal(read(join(box.dir, "blobs", sha256)), "original");

    // As format 1 handed a file over.
    const link = join(box.dir, "blobs", `${sha256}.toml`);
    Deno.linkSync(join(box.dir, "blobs", sha256), link);
    await box.ok(["restart"]);
    await until(() => Deno.statSync(link).nlink === 1);
    assert.equal(read(link), "original");

    await box.api(`threads/${thread_id}/delete`, {});
    assert.deepEqual([...box.holding("edited"), ...box.holding("original")], []);
  },
);

scenario("a file that will not do refuses the whole send by name, and nothing is stored", async (box) => {
  const agent = await box.agent();
  const good = write(join(box.project, "good.txt"), "fine");
  Deno.truncateSync(write(join(box.project, "huge.bin"), ""), 2048 * MIB);
  if (POSIX) await box.exec(["mkfifo", "pipe"]).finish();
  for (
    const [path, refusal] of [
      ["gone.png", /^validation_error: Cannot read "gone\.png"/],
      ["src", /"src" is a folder/],
      ["huge.bin", /^too_large: "huge\.bin" is over the limit of 25 MiB/],
      ...(POSIX ? [["pipe", /"pipe" is a device or a pipe/], ["/dev/zero", /is a device/]] : []),
    ]
  ) {
    assert.match(await agent.refused("send_message", { body: "x", attachments: [good, path] }), refusal);
    assert.match(
      await agent.refused("send_message", { body: `![x](${path})`, attachments: [good] }),
      refusal,
    );
  }
  assert.match(
    await agent.refused("send_message", { body: "x", attachments: Array(21).fill(good) }),
    /20 attachments/,
  );
  const direct = await box.direct();
  assert.match(
    await direct.refused("send_message", { body: "x", attachments: [good] }),
    /need the stdio shim/,
  );
  const headers = { authorization: `Bearer ${box.registry.token}`, "content-length": 2048 * MIB };
  const upload = await rawRequest(box.registry.port, {
    method: "POST",
    path: "/api/inbox/bridge/blobs",
    headers,
  });
  assert.deepEqual([upload.status, blobs(box), box.lines], [413, [], []]);
  assert.match((await direct.send(`![x](${good})`)).warnings[0], /need the stdio shim/);
});

scenario("25 MiB files go through without the server keeping them", async (box) => {
  const agent = await box.agent();
  const file = (name, size) => write(join(box.project, name), new Uint8Array(size).fill(name.length));
  await agent.send("Warm", { attachments: [file("warm", 2 * MIB)] });
  const before = memoryOf(box.registry.pid, "VmHWM");
  const big = file("big", 25 * MIB);
  // Sixteen at once, so that holding each whole would take 400 MiB. Chunks that await collection take about 100.
  const [{ thread_id }] = await Promise.all(
    Array.from({ length: 16 }, () => agent.send("Big", { attachments: [big] })),
  );
  const grown = memoryOf(box.registry.pid, "VmHWM") - before;
  assert.ok(grown < 200, `the peak grew by ${grown} MiB`);
  const [{ sha256, size }] = (await box.thread(thread_id)).messages[0].attachments;
  const response = await fetch(`${box.registry.url}/api/inbox/blobs/${sha256}`, {
    headers: { authorization: `Bearer ${box.key}` },
  });
  const digest = await crypto.subtle.digest("SHA-256", await response.bytes());
  assert.deepEqual([size, new Uint8Array(digest).toHex()], [25 * MIB, sha256]);
}, { ignore: !LINUX });

scenario("a delete removes the blobs that nothing else uses, and a sweep the abandoned ones", async (box) => {
  const agent = await box.agent();
  const [shared, own, failed] = ["shared", "own", "failed"].map((name) =>
    write(join(box.project, name), name)
  );
  const left = () => blobs(box).map((name) => read(join(box.dir, "blobs", name))).filter(Boolean).sort();
  const kept = await agent.send("Keep", { attachments: [shared] });
  const { thread_id } = await agent.send("Delete", { attachments: [shared, own] });
  const { sha256 } = (await box.thread(thread_id)).messages[0].attachments[1];
  await box.reply(thread_id, "", { attachments: [{ sha256, name: "own.txt" }] });
  await agent.refused("send_message", { body: "x", reply_to: "msg_0", attachments: [failed] });
  await box.api(`threads/${thread_id}/delete`, {});
  assert.deepEqual(left(), ["failed", "shared"]);
  await box.ok(["restart"]);
  for (const name of blobs(box)) Deno.utimeSync(join(box.dir, "blobs", name), 1, 1);
  await box.ok(["restart"]);
  assert.deepEqual(left(), ["shared"]);

  Deno.removeSync(join(box.dir, "blobs"), { recursive: true });
  const page = await (await browse(box, { failures: /404/ })).tab({ thread: kept.thread_id });
  await chip(page, "shared").click();
  await sees(page, "is missing from the data folder");
});

Deno.test("local images are found as Markdown writes them, and never in code", () => {
  const body = [
    "![a](a.png) ![b](<b c.png> \"title\") ![c](c(1).png 't') ![d](my shot.png) ![a](a.png) ![w](C:\\w.png)",
    "![r](https://example.invalid/r.png) ![s](//host/s.png) ![t](data:image/png;base64,AA) ![f](file:///f.png)",
    "`![x](x.png)` \\![y](y.png) [link](z.png) ![e]()",
    "```\n![z](z.png)\n```",
  ].join("\r\n");
  assert.deepEqual(localImages(body), [
    "a.png",
    "b c.png",
    "c(1).png",
    "my shot.png",
    "C:\\w.png",
    "file:///f.png",
  ]);
});
