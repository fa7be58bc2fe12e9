// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A repository with work to review, and the window's controls for it. */
import { button, replyBox } from "./browser.ts";
import { write } from "./files.ts";
import { join } from "node:path";

const RETRY = `import { sleep } from "./clock.ts";

const MOST_TRIES = 3;

/** Runs a job until it works. */
export async function retry<T>(job: () => Promise<T>): Promise<T> {
  for (let tries = 1;; tries++) {
    try {
      return await job();
    } catch (error) {
      if (tries === MOST_TRIES) throw error;
      await sleep(500);
    }
  }
}
`;

export const GUIDE = `Failed webhooks now wait longer between tries.

:::chapter Retries
The worker now backs off. Check the upper bound.

- src/retry.ts
- \`src/backoff.ts\`
:::

:::review
Merge the backoff?
:::`;

export function commit(box, files, folder = box.project) {
  for (const [name, text] of Object.entries(files)) write(join(folder, name), text);
  box.git(folder, "add", "-A");
  box.git(folder, "commit", "-q", "--allow-empty", "-m", "Work");
}

/** Changes two lines of src/retry.ts, adds a file, renames one and touches a lock file. */
export function workToReview(box, folder = box.project) {
  const notes = "One\nTwo\nThree\n";
  commit(box, { "src/retry.ts": RETRY, "notes.txt": notes, "deno.lock": "old pin\n" }, folder);
  write(
    join(folder, "src/retry.ts"),
    RETRY.replace("= 3", "= 8").replace("sleep(500)", "sleep(backoff(tries))"),
  );
  write(
    join(folder, "src/backoff.ts"),
    "/** Milliseconds to wait after a failed try. */\nexport function backoff(tries: number): number {\n  return 500 * 2 ** tries;\n}\n",
  );
  write(join(folder, "deno.lock"), "new pin\n");
  Deno.removeSync(join(folder, "notes.txt"));
  write(join(folder, "docs/notes.txt"), notes);
}

export const fileOf = (page, path) =>
  page.locator(".file-diff").filter({ has: page.getByRole("button", { name: path, exact: true }) });
export const numberOf = (within, line, side) =>
  within.getByRole("button", {
    name: `Comment on line ${line}${side === "old" ? " (before the change)" : ""}`,
    exact: true,
  });

/** Comments on an added line, a removed line and a range of `workToReview`. */
export async function writeComments(page) {
  const [retry, backoff] = [fileOf(page, "src/retry.ts"), fileOf(page, "src/backoff.ts")];
  await numberOf(retry, 3).click();
  await page.keyboard.type("Eight is a lot.");
  await numberOf(retry, 12, "old").click();
  await page.keyboard.type("Was this too quick?");
  await numberOf(backoff, 2).click();
  await numberOf(backoff, 4).click({ modifiers: ["Shift"] });
  await page.keyboard.type("Cap it at 30 s.");
  await page.keyboard.press("Escape");
}

export const COMMENTS_TEXT = `## Comments

### src/retry.ts:3
\`\`\`
const MOST_TRIES = 8;
\`\`\`
Eight is a lot.

### src/retry.ts:12 (before the change)
\`\`\`
      await sleep(500);
\`\`\`
Was this too quick?

### src/backoff.ts:2-4
\`\`\`
export function backoff(tries: number): number {
  return 500 * 2 ** tries;
}
\`\`\`
Cap it at 30 s.`;

/** The end of the reply to `GUIDE` that has those comments and asks for changes. */
export const changesRequested = (messageId) =>
  `Answer: Request changes\nThis is about changes.diff as you sent it in ${messageId}.\n\n${COMMENTS_TEXT}`;

export const commentOn = (page, lines) => page.getByRole("textbox", { name: `Comment on ${lines}` });

/** Selects from the start of one text to the end of another, in the open file. */
export async function select(page, from, to = from) {
  await page.locator(".viewer [data-file]").first().getByText(to).first().waitFor();
  await page.evaluate(([from, to]) => {
    const walker = document.createTreeWalker(
      document.querySelector(".viewer .content"),
      NodeFilter.SHOW_TEXT,
    );
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const [start, end] = [from, to].map((text) => nodes.find(({ data }) => data.includes(text)));
    getSelection().setBaseAndExtent(start, start.data.indexOf(from), end, end.data.indexOf(to) + to.length);
  }, [from, to]);
  await page.locator(".quoting").waitFor();
}

export async function quoted(page, from, to) {
  await replyBox(page).fill("");
  await select(page, from, to);
  await button(page, "Quote").click();
  return (await replyBox(page).inputValue()).trimEnd();
}

export async function commentAt(page, path, line, text, side) {
  await numberOf(fileOf(page, path), line, side).click();
  await page.keyboard.type(text);
  await page.keyboard.press("Escape");
}

/** The added and removed lines that are drawn. */
export const editsIn = (page) => page.locator(".cell:is(.added, .removed) > code").allTextContents();

/** Each comment of an earlier review: the line that it stands under, or "top", then its mark and its text. */
export const earlierComments = (page) =>
  page.locator(".comment:has(.tag)").evaluateAll((all) =>
    all.map((box) => {
      const above = box.previousElementSibling?.querySelector("code") ??
        box.closest(".comments")?.previousSibling;
      const [mark, text] = [".tag", ".as-typed"].map((each) => box.querySelector(each).textContent);
      return [above?.textContent.trim() ?? "top", mark, text].join(" | ");
    })
  );
