/** The diff and the notes that every host's permission card is made of. */
import assert from "node:assert/strict";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { LIMITS } from "../../core/limits.ts";
import { cardOf, promptSummary } from "../../core/sessions/prompt.ts";
import { diffOf, fieldNotes } from "../../hosts/card.ts";
import { Dialogs } from "../../hosts/opencode/dialogs.ts";
import { Sessions } from "../../hosts/opencode/sessions.ts";

const linesOf = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

Deno.test("a diff has line numbers and context, and leaves the rest of a huge file out", () => {
  const [before, after] = [linesOf(100_000, (i) => i + 1), linesOf(100_000, (i) => i === 499 ? "x" : i + 1)];
  assert.equal(
    diffOf("a", before, after),
    "--- a\n+++ a\n@@ -497,7 +497,7 @@\n 497\n 498\n 499\n-500\n+x\n 501\n 502\n 503",
  );
});

Deno.test("a row names the files of an edit, and shows a command that holds a diff as it is", () => {
  const titleOf = (detail) => {
    const dialog = { kind: "permission", title: "Allow?", detail };
    return promptSummary(dialog, cardOf("id", dialog)).title;
  };
  const diff = `${diffOf("a.ts", "1\n", "2\n")}\n${diffOf("b.ts", "", "3\n")}`;
  assert.equal(titleOf(diff), "Allow? a.ts, b.ts");
  assert.equal(titleOf(`Index: a.ts\n===\n${diff}`), "Allow? a.ts, b.ts");
  assert.match(titleOf(`patch <<END\n${diff}\nEND`), /^Allow\? patch <<END --- a\.ts/);
});

Deno.test("applying a diff gives exactly the new text", () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "\n", "c", "-- a\n"), maxLength: 30 });
  fc.assert(
    fc.property(text, text, (old, fresh) => applyPatch(old, `${diffOf("a", old, fresh)}\n`) === fresh),
  );
});

Deno.test("a change that is too large to compare still shows every line", () => {
  const [before, after] = ["old", "new"].map((word) => linesOf(50_000, (i) => `${word} ${i}`));
  const lines = diffOf("a", before, after).split("\n").slice(2);
  const side = (sign) =>
    lines.filter((line) => line[0] === sign).map((line) => `${line.slice(1)}\n`).join("");
  assert.ok(side("-") === before && side("+") === after);
});

Deno.test("a path cannot imitate lines of its diff", () => {
  assert.equal(diffOf("a\n+b", "", ""), '--- "a\\n+b"\n+++ "a\\n+b"');
});

Deno.test("every field that has a value gets a note", () => {
  assert.deepEqual(fieldNotes({ a: false, b: null, c: undefined, d: "x\ny" }), ["a: false", 'd: "x\\ny"']);
});

Deno.test("OpenCode's card that is too long for a line to the shim is shortened, and only shown", async () => {
  const shown = Promise.withResolvers();
  const shim = { describe() {}, move() {}, showDialog: (_session, dialog) => shown.resolve(dialog) };
  const dialogs = new Dialogs(new Sessions(shim, { cwd: "/", lookUp: () => Promise.resolve({}) }));
  const read = () => ({ kind: "permission", detail: "x".repeat(LIMITS.requestBytes) });
  await dialogs.open({ id: "1", sessionID: "s" }, "permission", () => ({ read, answer() {} }));
  const { detail, onlyShown } = await shown.promise;
  assert.equal(detail.length, LIMITS.lastWords);
  assert.match(onlyShown, /too large/);
});
