import assert from "node:assert/strict";
import * as fc from "fast-check";
import { questionKey } from "../../core/questions/key.ts";
import { parseQuestions } from "../../core/questions/parse.ts";
import { firstLine, plainLine, splitMessage } from "../../core/prose.ts";
import cases from "../fixtures/questions.json" with { type: "json" };

function reading(question) {
  const labels = (which) => question.choices.filter(which).map(({ label }) => label);
  return {
    ...question,
    labels: labels(() => true),
    recommended: labels((choice) => choice.recommended),
    settled: labels((choice) => choice.settled),
    descriptions: question.choices.map(({ description }) => description),
  };
}

for (const { name, body, questions, warns = false } of cases) {
  Deno.test(`reads ${name}`, () => {
    const lines = body.replace("\ufeff", "").split(/\r\n|\r|\n/);
    // The same body as other editors would save it.
    for (
      const saved of [
        body,
        `\ufeff${lines.join("\r\n")}`,
        lines.map((line) => `  ${line}  `).join("\n"),
      ]
    ) {
      const parsed = parseQuestions(saved);
      const found = parsed.questions.map(reading);
      assert.equal(found.length, questions.length);
      for (const [i, expected] of questions.entries()) {
        for (const [field, value] of Object.entries(expected)) {
          assert.deepEqual(
            field === "context" ? found[i].context.replace(/ +\n/g, "\n") : found[i][field],
            value,
            field,
          );
        }
      }
      assert.equal(parsed.warnings.length > 0, warns);
    }
  });
}

const PIECES = [
  ":::question",
  ":::question-multi",
  ":::",
  "\n",
  "\r\n",
  "```",
  "~~~",
  "- [ ] ",
  "- ",
  "1. ",
  "> ",
  "**",
  "_",
  "`",
  " — ",
  " ",
  "Recommended:",
  "Stopped:",
  "Holds up:",
  "->",
  "A",
  ",",
  ".",
  "#",
  "\ud800",
  "[",
  "](",
  "\\n",
  "—",
  "A) ",
  " (Recommended)",
  "</body>",
  "No, ",
  "?",
  ":::review",
];

Deno.test("the parser never throws, and its keys and labels are distinct", async () => {
  const body = fc.array(
    fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 9 }, {
      arbitrary: fc.string({ unit: "binary" }),
      weight: 1,
    }),
    { size: "large" },
  );
  await fc.assert(
    fc.property(body, (pieces) => {
      const { questions } = parseQuestions(`:::question\n${pieces.join("")}`);
      assert.equal(new Set(questions.map(({ key }) => key)).size, questions.length);
      for (const { choices, kind, first_line, line, last_line } of questions) {
        assert.equal(new Set(choices.map(({ label }) => label)).size, choices.length);
        assert.equal(kind === "text", choices.length === 0);
        assert.ok(first_line <= line && line <= last_line);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("every word of a body is in a question or in the prose around them", async () => {
  const pieces = fc.array(fc.constantFrom(...PIECES, ...Array(10).fill("\n"), ...Array(15).fill(null)), {
    size: "large",
  });
  await fc.assert(
    fc.property(pieces, (pieces) => {
      const parsed = parseQuestions(`:::question\n${pieces.map((piece, i) => piece ?? ` w${i}w `).join("")}`);
      const shown = JSON.stringify(splitMessage(parsed));
      assert.deepEqual(pieces.flatMap((piece, i) => piece ?? shown.includes(`w${i}w`) ? [] : i), []);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

Deno.test("a key ignores what a rewording keeps, and a repeat gets -2 and -3", async () => {
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z]{1,8}$/), { minLength: 1 }), (words) => {
      const key = questionKey("text", words.join(" "));
      const prompts = [
        `${words.join(" ")}?`,
        `**${words.join("  ").toUpperCase()}**!`,
        `\`${words.join("\t")}\`.`,
      ];
      const { questions } = parseQuestions(prompts.map((prompt) => `:::question\n${prompt}\n:::`).join("\n"));
      assert.deepEqual(questions.map((question) => question.key), [key, `${key}-2`, `${key}-3`]);
      assert.notEqual(questionKey("single", words.join(" ")), key);
    }),
    { seed: 2 },
  );
});

// The cap tells linear from quadratic, which at this size is under a second against about a minute.
Deno.test("the parser gets through a mebibyte of any repeated piece, in any part of a block", () => {
  const places = [
    "",
    ":::question\nx",
    ":::question\nPick?\n- [ ] **",
    ":::question-multi\nPick?\n- A\n- B\nRecommended: A",
  ];
  const repeats = [
    ...PIECES,
    ":::question\n",
    ":::question\nx\n",
    "\n- A",
    "\n- A\n wrapped",
    "\n  more",
    "\nStopped: x",
    "` ",
    "-*",
    "\nand",
    "\n- A (recommended)",
    "`</body>",
  ];
  for (const place of places) {
    for (const piece of repeats) {
      const body = `${place}${piece.repeat(2 ** 20 / piece.length)}x`;
      const started = performance.now();
      assert.ok(parseQuestions(body).warnings.length <= 11);
      assert.ok(firstLine(body, 120).length <= 240);
      assert.ok(performance.now() - started < 15_000, JSON.stringify([place, piece]));
    }
  }
});

Deno.test("a body with no block keeps its backslashes", () => {
  const body = String.raw`Events split on "\n\n". See C:\repo\notes.txt`;
  assert.deepEqual(parseQuestions(body), { body, questions: [], warnings: [] });
});

Deno.test("a default subject is plain text", () => {
  assert.equal(
    plainLine("## Raise **`max_retries`** or _max_wait_ in [the config](http://x)?", 80),
    "Raise max_retries or max_wait in the config?",
  );
  assert.equal(plainLine("2 * 3 * 4, a_b_c", 80), "2 * 3 * 4, a_b_c");
  assert.equal(firstLine("\n---\n```ts\nlet x\n", 80), "let x");
  assert.equal(plainLine("😀".repeat(9), 4), "😀😀😀…");
});
