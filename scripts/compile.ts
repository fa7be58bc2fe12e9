/** Compiles dist/ into one executable, and checks what went into it. Usage: compile.ts [--output FILE] [--target TRIPLE] */
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import config from "../deno.json" with { type: "json" };
import { bundledName, SEPARATE_MODULES, V8_FLAGS } from "../system/program.ts";
import { ASSET_BUILDERS, ROOT } from "./assets.ts";

/** What main.js does not import, and so has to be named. */
const INCLUDED = [
  ...SEPARATE_MODULES.map(bundledName),
  ...Object.keys(ASSET_BUILDERS).map((group) => `${group}.json`),
];

/** An empty list allows everything, and null nothing. */
const PERMISSIONS: Record<string, unknown> = {
  allow_net: ["127.0.0.1"],
  allow_env: config.permissions.default.env,
  allow_ffi: null,
  allow_sys: ["uid"],
  deny_import: [],
  prompt: false,
};

/** A file with one character for each byte, since a string is searched many times faster than a Buffer. */
const bytesOf = (path: string): Promise<string> => readFile(path, "latin1");

/** Throws unless the executable has the intended permissions, every file, and no package. */
async function check(executable: string, dist: string): Promise<void> {
  const bytes = await bytesOf(executable);
  const at = bytes.lastIndexOf('"permissions":{"allow_');
  const baked = JSON.parse(/\{[^}]*\}/.exec(bytes.slice(at, at + 20_000))?.[0] ?? "{}");
  const problems = Object.entries(PERMISSIONS)
    .filter(([name, wanted]) => JSON.stringify(baked[name]) !== JSON.stringify(wanted))
    .map(([name]) => `${name} is ${JSON.stringify(baked[name])}`);
  if (!baked.allow_env?.length) problems.push("allow_env names no variables");
  for (const { name } of Deno.readDirSync(dist)) {
    const content = await bytesOf(join(dist, name));
    if (name !== "deno.json" && !bytes.includes(content)) problems.push(`${name} is not inside`);
  }
  if (bytes.includes("playwright-core")) problems.push("a test dependency is inside");
  if (problems.length) throw new Error(`${executable} is not fit to ship: ${problems.join("; ")}`);
}

const { values: { dist, target, output } } = parseArgs({
  options: {
    dist: { type: "string", default: join(ROOT, "dist") },
    target: { type: "string", default: Deno.build.target },
    output: { type: "string", default: join(ROOT, "release", "inbox") },
  },
});
const executable = resolve(output + (target.includes("windows") && !output.endsWith(".exe") ? ".exe" : ""));
const { success } = await new Deno.Command(Deno.execPath(), {
  cwd: dist,
  args: [
    ...["compile", "-q", "-P", "--no-prompt", "--no-check", "--no-npm", V8_FLAGS, "--config", "deno.json"],
    ...INCLUDED.flatMap((name) => ["--include", name]),
    ...["--target", target, "--output", executable, "main.js"],
  ],
}).spawn().status;
if (!success) Deno.exit(1);
await check(executable, dist);
console.error(`Compiled and checked ${executable}`);
