/** Diffs as tools and people save them, and the blocks of a review. */
import assert from "node:assert/strict";
import { localImages } from "../../core/attachments.ts";
import { plainLine } from "../../core/prose.ts";
import { parseQuestions } from "../../core/questions/parse.ts";
import { diffIn } from "../../core/review/content.ts";
import { factsOf, parseDiff } from "../../core/review/diff.ts";
import { readGuide } from "../../core/review/guide.ts";

const HUNK = "@@ -4,2 +4,2 @@\n-a\n+b\n c\n";
const change = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${HUNK}`;

Deno.test("a patch reads the same however it was made or saved", () => {
  const clean = parseDiff(change("src/a.ts"));
  assert.deepEqual(clean[0].hunks[0].map((line) => [line.old, line.new]), [[4, undefined], [undefined, 4], [
    5,
    5,
  ]]);
  for (
    const text of [
      change("src/a.ts").replaceAll("\n", "\r\n"),
      change("src/a.ts").trimEnd(),
      change("src/a.ts").replaceAll(" a/", " i/").replaceAll(" b/", " w/"),
      change("src/a.ts").replaceAll(/ [ab]\//g, " "),
      `--- src/a.ts.orig\t2026-01-01\n+++ src/a.ts\t2026-01-02\n${HUNK}`,
      `From 1a2b Mon Sep 17\nSubject: [PATCH] Fix\n\n- a list\n---\n src/a.ts | 2 +-\n\n${
        change("src/a.ts")
      }-- \n2.39.5\n`,
    ]
  ) assert.deepEqual(parseDiff(text), clean, text);
  assert.match(
    diffIn({ name: "A.PATCH" }, change("a").replace("-4,2", "-4,9")).problem,
    /cannot be read as a diff/,
  );
});

Deno.test("a patch with lines that no file's view would hold is not read as a diff", () => {
  for (
    const more of [
      "diff --cc c\n--- a/c\n+++ b/c\n@@@ -1,1 -1,1 +1,2 @@@\n++x\n",
      "Only in new: c\n",
      "Binary files old/c and new/c differ\n",
    ]
  ) {
    assert.match(
      diffIn({ name: "a.diff" }, `--- old/a\n+++ new/a\n${HUNK}${more}`).problem,
      /would leave out/,
    );
  }
});

Deno.test("each file of a diff says what happened to it, under a path of its own", () => {
  const files = parseDiff([
    "diff --git a/run b/run\nold mode 100644\nnew mode 100755\n",
    "diff --git a/a.png b/a.png\nBinary files a/a.png and b/a.png differ\n",
    "diff --git a/b.png b/b.png\nGIT binary patch\nliteral 1\nIcmZo*000310RR91\n\n",
    "diff --git a/x b/y\nrename from x\nrename to y\n",
    "diff --git a/l b/l\ndeleted file mode 100644\n--- a/l\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n",
    "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+y\n",
    change("twice").repeat(2),
  ].join(""));
  assert.deepEqual(files.map((file) => [file.path, ...factsOf(file)].join(": ")), [
    "run: mode 100644 → 100755",
    "a.png: binary",
    "b.png: binary",
    "y: renamed from x",
    "l: mode 100644 → 120000",
    "twice",
    "twice (2)",
  ]);
});

Deno.test("a guide puts every file in one chapter, and warns of a name that is not in the diff", () => {
  const files = parseDiff(["a.ts", "b - c.ts", "d.ts", "e.ts"].map(change).join(""));
  const body =
    "\ufeff::: CHAPTER One\r\nWhy.\r\n- `d.ts` — the core\r\n* b - c.ts\r\n- gone.ts\r\n:::chapter\r\n1. ./e.ts\r\n- d.ts\r\n";
  const { chapters, warnings } = readGuide(body, files);
  assert.deepEqual(
    chapters.map(({ title, text, files }) => [title, text, ...files.map(({ path }) => path)]),
    [
      ["One", "Why.\n- `d.ts` — the core\n- gone.ts", "d.ts", "b - c.ts"],
      ["Chapter 2", "- d.ts", "e.ts"],
      ["Other changes", "", "a.ts"],
    ],
  );
  assert.deepEqual(warnings, ['Line 5: "gone.ts" names no file of the diff.']);
});

Deno.test("a review has the two verdicts, whatever it lists", () => {
  const { questions, warnings } = parseQuestions(
    ":::chapter A\n- a.ts\n:::\n:::Review\nShip?\n- one\n:::\n:::review\n:::\n:::reviewer",
  );
  assert.deepEqual(
    questions.map((
      { kind, prompt, context, choices },
    ) => [kind, prompt, context, `${choices.map(({ label }) => label)}`]),
    [["single", "Ship?", "- one", "Approve,Request changes"], [
      "single",
      "Do you approve this?",
      "",
      "Approve,Request changes",
    ]],
  );
  assert.deepEqual(warnings, []);
});

Deno.test("a choice keeps its image's dash and the code under it", () => {
  const [{ choices, context }] = parseQuestions(
    ":::question\nWhich?\n```\nshared\n```\n- [ ] ![Option A - dense](a.png)\n- [ ] Loop — simple\n  ```js\n  for (;;)\n    go();\n  ```\n- [ ] None\n:::",
  ).questions;
  assert.deepEqual(choices.map(({ label, description }) => [label, description]), [
    ["![Option A - dense](a.png)", null],
    ["Loop", "simple\n```js\nfor (;;)\n  go();\n```"],
    ["None", null],
  ]);
  assert.equal(context, "```\nshared\n```");
});

Deno.test("reference-style images are found, and a subject keeps a path", () => {
  const body =
    "![a][One] ![two] ![three][] ![none][x] [link][four]\n\n[one]: 1.png 'T'\n[two]: <2 b.png>\n[three]: https://x/3.png\n[four]: 4.png";
  assert.deepEqual(localImages(body), ["1.png", "2 b.png"]);
  assert.equal(plainLine("Edit src/__init__.py __now__?", 99), "Edit src/__init__.py now?");
});
