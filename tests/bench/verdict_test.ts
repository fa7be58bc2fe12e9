import assert from "node:assert/strict";
import { limitsOf } from "../../bench/limits.ts";

/** Reports one row in a process of its own, since the verdict is that process's exit code. */
async function verdict(measure, ratio) {
  const script = `import { report, summary } from "${import.meta.resolve("../../bench/measure.ts")}";
    report(${JSON.stringify(measure)}, summary([${ratio}]), "the baseline", summary([1]));`;
  const { code, stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
  return [code, ...new TextDecoder().decode(stdout).split("|").slice(-3, -1).map((cell) => cell.trim())];
}

Deno.test("the bench marks a missed target, and fails only for a row that is over its ceiling or has none", async () => {
  const measure = "The first start at 100,000, which builds the index";
  const { target, ceiling } = limitsOf(measure);
  assert.deepEqual(await verdict(measure, target), [0, `${target}`, `${ceiling}`]);
  assert.deepEqual(await verdict(measure, ceiling), [0, `${target}, missed`, `${ceiling}`]);
  assert.deepEqual(await verdict(measure, ceiling * 1.01), [1, `${target}, missed`, `${ceiling}, FAILED`]);
  assert.deepEqual(await verdict(measure, NaN), [1, `${target}`, `${ceiling}, FAILED`]);
  assert.deepEqual(await verdict("A row that the table lacks", 1), [1, "none", "none, FAILED"]);
});
