/** The excerpt of a search hit in Markdown. */
import assert from "node:assert/strict";
import { markdownExcerpt } from "../../core/excerpt.ts";
import { patternOf, termsOf } from "../../core/search.ts";

const excerpt = (markdown, query) => markdownExcerpt(markdown, patternOf(termsOf(query)));

Deno.test("an excerpt has the matched words, and no markup", () => {
  for (
    const [markdown, query, expected] of [
      [":::question-multi Which?\r\n- [ ] Redis\r\n- [x] SQS\r\n:::", "redis", "Which? Redis SQS"],
      ["## Plan ##\n\n> [!NOTE]\n> 1. Use `a_b`\n\n---\nDone", "plan", "Plan Use a_b Done"],
      ["It is **very\nlate** and ~~not~~ _so_ good", "late", "It is very late and not so good"],
      ["Run:\n```sh\n# all\nls **/*.ts\n```\nThen stop", "run", "Run: # all ls **/*.ts Then stop"],
      ["See [the docs](https://x.test/a_(b)) and [more][1]", "see", "See the docs and more"],
      ["[![Build](b.svg)](https://ci.test) passes", "passes", "Build passes"],
      ["Edit src/__init__.py", "edit", "Edit src/__init__.py"],
      ["**Zoë** is here", "zoe", "Zoë is here"],
      ["# Only the **subject** matched", "other", "Only the subject matched"],
      // What a reader does not see shows when it is what was found.
      ["See [the docs](https://x.test/retry).", "retry", "…docs https://x.test/retry."],
      [":::question\nWhy?\n:::", "question", "question Why?"],
      ["```python\npass\n```", "python", "python pass"],
      ["A **bold** word", "**bold**", "A **bold** word"],
    ]
  ) assert.equal(excerpt(markdown, query), expected);
});

Deno.test("a match far into a long line or a long fence is shown as plainly", () => {
  for (let shift = 0; shift < 16; shift++) {
    const line = `${"`some code` and ".repeat(500)}${"x".repeat(shift)} a **zebra** in \`code\``;
    assert.match(excerpt(line, "zebra"), /^…[^`*]* a zebra in code$/);
  }
  assert.match(excerpt(`~~~\n${"a line\n".repeat(1000)}# zebra\n~~~\n# End`, "zebra"), /# zebra End$/);
});

Deno.test("a megabyte of marks that never close takes no more than linear time", () => {
  for (const mark of ["[", "[a](", "`", " *a", "> ", "- ", " ", "\n", "```\n", "é", "#"]) {
    const half = mark.repeat(500_000 / mark.length);
    const started = performance.now();
    assert.match(excerpt(`${half} zebra ${half}`, "zebra"), /zebra/);
    // Quadratic time would be minutes.
    assert.ok(performance.now() - started < 5_000, mark);
  }
});
