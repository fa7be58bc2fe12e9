/** What typing at a question makes of its answer, with no browser. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isBlank } from "../../core/answer.ts";
import { answerOf, lineOf } from "../../window/state/unsent/answer_line.ts";

const asked = (kind, ...labels) => ({ kind, choices: labels.map((label) => ({ label })) });
const [QUEUE, REGIONS] = [asked("single", "Redis", "SQS"), asked("multi", "EU", "US", "Asia")];
const [WORKERS, PERMISSION] = [asked("single", "2", "4", "1.5", "All"), asked("single", "Allow", "Deny")];

function typed(question, text, before = {}) {
  const isPermission = question === PERMISSION;
  const answer = answerOf(question, { ...lineOf(question, before, isPermission), text }, isPermission);
  return Object.fromEntries(Object.entries(answer).filter(([, value]) => value?.length));
}

for (
  const [question, text, answer, before] of [
    [QUEUE, "2", { selected: ["SQS"] }],
    [QUEUE, " ２ ", { selected: ["SQS"] }],
    [QUEUE, "2 workers will do", { other: "2 workers will do" }],
    [QUEUE, "3", { other: "3" }],
    [QUEUE, "1 2", { other: "1 2" }],
    [QUEUE, "Redis", { other: "Redis" }],
    [QUEUE, "in staging", { selected: ["Redis"], note: "in staging" }, { selected: ["Redis"] }],
    [QUEUE, "2 of them", { selected: ["Redis"], note: "2 of them" }, { selected: ["Redis"] }],
    [QUEUE, "2", { selected: ["SQS"] }, { selected: ["Redis"] }],
    [REGIONS, "3, 1", { selected: ["EU", "Asia"] }],
    [REGIONS, "13", { other: "13" }],
    [REGIONS, "1 and 3", { other: "1 and 3" }],
    [WORKERS, "2", { selected: ["2"] }],
    [WORKERS, "1.5", { selected: ["1.5"] }],
    [WORKERS, "1", { other: "1" }],
    [asked("text"), "1", { text: "1" }],
    [PERMISSION, "1", { selected: ["Allow"] }],
    [PERMISSION, "1 file only", { selected: ["Deny"], note: "1 file only" }, { selected: ["Deny"] }],
    [PERMISSION, "not there", { selected: ["Deny"], note: "not there" }, { selected: ["Allow"] }],
  ]
) {
  const labels = question.choices.map(({ label }) => label);
  Deno.test(`"${text}" at [${labels}] after ${JSON.stringify(before ?? {})} is ${JSON.stringify(answer)}`, () => {
    assert.deepEqual(typed(question, text, before), answer);
  });
}

Deno.test("no text with a letter picks or allows, and each is kept whole", async () => {
  const sentence = fc.tuple(fc.string(), fc.constantFrom("a", "é", "字"), fc.string()).map((parts) =>
    parts.join("")
  );
  await fc.assert(
    fc.property(sentence, (text) => {
      for (const question of [QUEUE, REGIONS, WORKERS]) {
        assert.deepEqual(typed(question, text), { other: text });
      }
      assert.deepEqual(typed(PERMISSION, text, { selected: ["Allow"] }), { selected: ["Deny"], note: text });
    }),
    { seed: 1 },
  );
  assert.ok(isBlank(typed(PERMISSION, " ")));
});
