/** The first screen of a large diff, beside that of a small one. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import { browse } from "../tests/support/browser.ts";
import { write } from "../tests/support/files.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { interleaved, report } from "./measure.ts";
import { keyToPaint } from "./window.ts";

/** In every five lines, one is removed and one added. */
function patchOf(files: number, lines: number): string {
  const hunk = Array.from(
    { length: lines },
    (_, i) => `${" -+  "[i % 5]}  const value${i} = await read("key", ${i});\n`,
  );
  const side = `1,${lines * 4 / 5}`;
  return Array.from(
    { length: files },
    (_, i) =>
      `diff --git a/src/${i}.ts b/src/${i}.ts\n--- a/src/${i}.ts\n+++ b/src/${i}.ts\n@@ -${side} +${side} @@\n${
        hunk.join("")
      }`,
  ).join("");
}

/** Each round starts from a new page, which has to fetch the diff and the code that draws it. */
async function opening(box: Sandbox, patch: string): Promise<() => Promise<number>> {
  const attachments = [write(join(box.project, "change.diff"), patch)];
  const { thread_id } = await (await box.agent()).send("Look", { attachments });
  const page: Page = await (await browse(box, { realTime: true })).tab({ thread: thread_id });
  return async () => {
    await page.reload();
    await page.locator(".file").waitFor();
    return keyToPaint(page, "o", ".file-diff .cell");
  };
}

export async function largeDiff(): Promise<void> {
  await using large = new Sandbox();
  await using small = new Sandbox();
  const [own, theirs] = await interleaved(30, [
    await opening(large, patchOf(500, 100)),
    await opening(small, patchOf(1, 50)),
  ]);
  report("The first screen of a diff of 500 files and 50,000 lines", own, "the same with 50 lines", theirs);
}
