import assert from "node:assert/strict";
import * as fc from "fast-check";
import { plainLine } from "../../core/prose.ts";
import { cut, oneLine } from "../../core/text.ts";

const graphemes = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

Deno.test("text is only ever cut between graphemes", () => {
  const piece = fc.constantFrom("a", "😀", "👩‍👩‍👧", "🇩🇪", "e\u0301", "👍🏽");
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30, size: "max" }),
      fc.integer({ min: 1, max: 12 }),
      fc.nat(90),
      (pieces, max, spaces) => {
        const text = pieces.join("");
        // Spaces move the place where a long text is first cut, before they are collapsed.
        const spaced = `a${" ".repeat(spaces + 1)}${text}`;
        for (
          const short of [
            cut(text, max),
            ...[oneLine, plainLine].map((line) => line(spaced, max).replace(/^a ?|…$/g, "")),
          ]
        ) {
          assert.deepEqual(graphemes(short), pieces.slice(0, graphemes(short).length));
        }
        assert.ok([...oneLine(text, max)].length <= max);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
  assert.deepEqual([oneLine("ab👍🏽cd", 4), oneLine("ab👍🏽", 4)], ["ab…", "ab👍🏽"]);
});
