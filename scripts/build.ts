/** Writes dist/: the program as bundled JavaScript, which needs no dependency and no source file. */
import { join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { remove } from "../system/files.ts";
import { SEPARATE_MODULES } from "../system/program.ts";
import { ASSET_BUILDERS, bundle, ROOT } from "./assets.ts";

const dist = Deno.args[0] ?? join(ROOT, "dist");
const { permissions, unstable } = config;
// Not minified: the minifier inlines a `using` that is read once, and its lock is then never let go.
const files: Record<string, string> = {
  // Split, so that the shim loads none of the other commands.
  ...await bundle(["main.ts"], { codeSplitting: true, platform: "browser", external: ["node:*"] }),
  "deno.json": JSON.stringify({ permissions, unstable, lock: false }),
};
for (const module of SEPARATE_MODULES) Object.assign(files, await bundle([module], {}));
for (const [group, build] of Object.entries(ASSET_BUILDERS)) {
  files[`${group}.json`] = JSON.stringify(await build());
}

remove(dist);
Deno.mkdirSync(dist, { recursive: true });
for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(join(dist, name), text);
console.error(`Built ${dist}`);
