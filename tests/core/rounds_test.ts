/** What has changed between two rounds of a review, and where a comment then stands. */
import assert from "node:assert/strict";
import { applyPatch, createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { parseDiff } from "../../core/review/diff.ts";
import { linesOfText } from "../../core/review/lines.ts";
import { reviewText } from "../../core/review/review_text.ts";
import { carrier, changesSince } from "../../core/review/rounds.ts";
import { textOn, withGapsFilled } from "../../core/review/whole_file.ts";
import { writeDiff } from "../../core/review/write_diff.ts";

const RUNS = { seed: Number(Deno.env.get("INBOX_TEST_SEED") ?? 1), numRuns: 300 };

/** Few distinct lines, so that many look alike. */
const line = fc.constantFrom("a", "b", "}", "", "c\r", "return x;", "--- d", "@@ e");
const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(3), fc.array(line, { maxLength: 3 })), {
  minLength: 1,
  maxLength: 4,
});
const edited = (lines, all) => all.reduce((sum, [at, out, added]) => sum.toSpliced(at, out, ...added), lines);
const textOf = (lines) => lines.map((each) => `${each}\n`).join("");
const rounds = fc.tuple(fc.array(line, { minLength: 1, maxLength: 60, size: "max" }), edits, edits)
  .map(([base, first, second]) =>
    [base, edited(base, first), edited(edited(base, first), second)].map(textOf)
  )
  .filter(([base, first]) => base !== first);

function versionOf(base, text) {
  if (base === text) return { base: "c", files: [] };
  const [diff] = parseDiff(createTwoFilesPatch("a/f", "b/f", base, text, "", "", { context: 3 }));
  return { base: "c", files: [{ diff, whole: () => withGapsFilled(diff.hunks, linesOfText(base), "old") }] };
}

Deno.test("a diff with its gaps filled is both files, and the changes since a round lead from that round to the next", () => {
  fc.assert(
    fc.property(rounds, ([base, first, second]) => {
      const [earlier, later] = [versionOf(base, first), versionOf(base, second)];
      const whole = earlier.files[0].whole();
      assert.deepEqual([textOn("old", whole), textOn("new", whole)], [base, first]);
      assert.deepEqual(withGapsFilled(earlier.files[0].diff.hunks, linesOfText(first), "new"), whole);
      const files = changesSince(earlier, later);
      if (first === second) return assert.deepEqual(files, []);
      assert.equal(applyPatch(first, writeDiff(files), { autoConvertLineEndings: false }), second);
      assert.deepEqual(parseDiff(writeDiff(files)), files);
    }),
    RUNS,
  );
});

Deno.test("after random edits, a carried comment stands at its own text or is marked as changed", () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(rounds, fc.nat(), fc.nat(3), fc.boolean(), ([base, first, second], at, more, isWhole) => {
      const [earlier, later] = [first, second].map((text) => {
        const [file] = versionOf(base, text).files;
        return !file ? [] : isWhole ? file.whole() : file.diff.hunks.flat();
      });
      const [before, after] = [first, second].map((text) => linesOfText(text).map((each) => each.text));
      const numbers = earlier.flatMap((each) => each.new ?? []);
      const from = numbers[at % numbers.length];
      const to = from + more;
      fc.pre(numbers.filter((number) => number >= from && number <= to).length === more + 1);
      const { range, isChanged } = carrier(earlier, later, "new")({ from, to });
      outcomes.add(isChanged);
      if (first === second) assert.deepEqual([range, isChanged], [{ side: "new", from, to }, false]);
      if (!isChanged) assert.deepEqual(after.slice(range.from - 1, range.to), before.slice(from - 1, to));
      if (range) assert.ok(range.from <= range.to && range.to <= after.length);
    }),
    RUNS,
  );
  assert.equal(outcomes.size, 2);
});

Deno.test("a comment follows its lines down the file, and one on a rewritten line stands at what replaced it", () => {
  const carry = carrier(linesOfText("a\nb\nc\nd\n"), linesOfText("new\nnew\na\nB\nc\nd\n"), "new");
  assert.deepEqual(carry({ from: 3, to: 4 }), { range: { side: "new", from: 5, to: 6 }, isChanged: false });
  assert.deepEqual(carry({ from: 2, to: 2 }), { range: { side: "new", from: 4, to: 4 }, isChanged: true });
});

Deno.test("bytes that are not UTF-8 are spelled out, and no two of them read alike", () => {
  assert.equal(reviewText(Uint8Array.of(0x63, 0xe9, 0x20, 0xc3, 0xa9, 0x82, 0xa0)), "c⟨E9⟩ é⟨82⟩⟨A0⟩");
  const byte = fc.constantFrom(
    0x41,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbf,
    0xc1,
    0xc2,
    0xe0,
    0xed,
    0xf0,
    0xf4,
    0xf5,
  );
  fc.assert(
    fc.property(fc.array(byte), (bytes) => {
      const back = reviewText(Uint8Array.from(bytes)).split(/⟨(..)⟩/)
        .flatMap((part, i) => i % 2 ? parseInt(part, 16) : [...new TextEncoder().encode(part)]);
      assert.deepEqual(back, bytes);
    }),
    RUNS,
  );
});
