/** Opening a large diff and commenting on it, beside the same with a small one. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import { browse, button } from "../tests/support/browser.ts";
import { write } from "../tests/support/files.ts";
import { liveSession } from "../tests/support/live_session.ts";
import { commit } from "../tests/support/review.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { interleaved, type Probe, report, timed } from "./measure.ts";
import { inputToPaint, keyToPaint } from "./window.ts";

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
  const page: Page = await (await browse(box)).tab({ thread: thread_id });
  return async () => {
    await page.reload();
    await page.locator(".file").waitFor();
    return keyToPaint(page, "Alt+O", ".file-diff .cell");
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

export async function largeRepository(): Promise<void> {
  await using large = new Sandbox();
  await using attached = new Sandbox();
  const fileOf = (i: number, edit = ""): [string, string] => [
    `src/${i % 500}/${i}.ts`,
    `export const value = ${i};\n${edit}`,
  ];
  // So many new objects would start a repack in the background.
  large.git(large.project, "config", "gc.auto", "0");
  commit(large, Object.fromEntries(Array.from({ length: 50_000 }, (_, i) => fileOf(i))));
  for (let i = 0; i < 20; i++) {
    const [path, text] = fileOf(i * 2_499, "export const more = true;\n".repeat(20));
    write(join(large.project, path), text);
  }
  const host = await liveSession(large);
  await host.finishTurn("Done");
  const page: Page = await (await browse(large)).tab({ thread: host.conversationId });
  const address = page.url();
  const gitDiff = (): string => large.git(large.project, "diff", "HEAD");
  const openAttached = await opening(attached, gitDiff());
  const [own, theirs] = await interleaved(20, [
    async () => {
      // A reload would keep the view open.
      await page.goto("about:blank");
      await page.goto(address);
      return inputToPaint(page, "click", () => button(page, "Changes").click(), ".file-diff .cell");
    },
    async () => await timed(gitDiff) + await openAttached(),
  ]);
  report(
    "Changes to its first screen, with 20 of 50,000 files changed",
    own,
    "`git diff`, and the first screen of that as an attachment",
    theirs,
  );
}

/** Gives a probe for each number of comments. Every round puts them on other lines than the last, so all are new. */
async function saving(box: Sandbox, patch: string): Promise<(count: number) => Probe> {
  const attachments = [write(join(box.project, "change.diff"), patch)];
  const { thread_id } = await (await box.agent()).send("Look", { attachments });
  const [{ sha256 }] = (await box.thread(thread_id)).messages[0].attachments;
  let revision = 0;
  return (count) => () => {
    const comments = Array.from({ length: count }, (_, i) => {
      const line = 1 + i + revision % 2 * 500;
      return { sha256, path: "src/0.ts", from: line, to: line, text: "Why?" };
    });
    return timed(async () => {
      const { error } = await box.api(`threads/${thread_id}/draft`, {
        revision: revision++,
        text: "",
        comments,
      });
      if (error) throw new Error(error);
    });
  };
}

export async function commenting(): Promise<void> {
  await using large = new Sandbox();
  await using small = new Sandbox();
  const diffs = [await saving(large, patchOf(1, 490_000)), await saving(small, patchOf(1, 1_250))];
  for (const [count, name] of [[1, "a new comment"], [500, "500 new comments"]] as const) {
    const [own, theirs] = await interleaved(100, diffs.map((probeOf) => probeOf(count)));
    report(
      `Saving a draft with ${name}, on a diff of 490,000 lines`,
      own!,
      "the same with 1,250 lines",
      theirs!,
    );
  }
}
