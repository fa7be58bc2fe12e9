/**
 * Runs suites of tests, such as `run.ts quick slow`. Test files after the suites' names narrow the run to those
 * files, and any other argument goes to `deno test`.
 */
import { normalize } from "node:path";
import { Pool } from "./runner/pool.ts";
import { SUITES } from "./runner/suites.ts";

const isSuite = (word) => Object.hasOwn(SUITES, word);
const isFile = (word) => word.endsWith("_test.ts");
const firstOther = Deno.args.findIndex((word) => !isSuite(word));
const names = Deno.args.slice(0, firstOther < 0 ? undefined : firstOther);
const others = Deno.args.slice(names.length);
const named = others.filter(isFile).map((path) => normalize(path).replaceAll("\\", "/"));
const flags = others.filter((word) => !isFile(word));

const suites = names.map((name) => {
  const { files } = SUITES[name];
  return { ...SUITES[name], files: named.length ? files.filter((file) => named.includes(file)) : files };
}).filter(({ files }) => files.length);
const strangers = named.filter((file) => !suites.some(({ files }) => files.includes(file)));
if (!suites.length) throw new Error(`No test is chosen. The suites are: ${Object.keys(SUITES).join(", ")}.`);
if (strangers.length) throw new Error(`Not in ${names.join(" or ")}: ${strangers.join(", ")}.`);

// A process starts several times faster from the bundle than from source.
if (!Deno.env.has("INBOX_TEST_BINARY")) Deno.env.set("INBOX_TEST_BINARY", "dist/main.js");

const started = Date.now();
const pool = new Pool();
const results = [];
try {
  // The tests of one suite run while the next installs what it needs.
  for (const { install, jobs, files } of suites) {
    await install?.();
    results.push(...jobs(files, flags).map((job) => pool.run(job)));
  }
} finally {
  await Promise.all(results);
}
const failed = (await Promise.all(results)).filter(({ passed }) => !passed);
const seconds = Math.round((Date.now() - started) / 1_000);
console.log(`\n${results.length - failed.length} of ${results.length} test files passed in ${seconds} s.`);
for (const { name } of failed) console.log(`Failed: ${name}`);
Deno.exit(failed.length ? 1 : 0);
