/** The folders import each other only as docs/architecture.md has it, and no files do in a circle. */
import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { filesIn, read } from "./support/files.ts";
import { ROOT } from "./support/sandbox.ts";

/** The manual's table is the rule: a folder, its job, and what it may import beside core/ and system/. */
const ALLOWED = new Map(
  [...read(join(ROOT, "docs", "architecture.md")).matchAll(/^\| `(\w+)\/` +\|[^|]+\|([^|]*)\|/gm)].map((
    [, folder, also],
  ) => [
    folder,
    [folder, "core", ...(["core", "window"].includes(folder) ? [] : ["system"]), ...also.match(/\w+/g) ?? []],
  ]),
);

function importGraph() {
  const name = (path) => relative(ROOT, path).replaceAll("\\", "/");
  const files = [...ALLOWED.keys()].flatMap((folder) => filesIn(join(ROOT, folder))).filter((path) =>
    /\.tsx?$/.test(path)
  );
  return new Map(files.map((path) => [
    name(path),
    [...read(path).matchAll(/(?:from |import ?\(?)"(\.[^"]+\.tsx?)"/g)].map(([, target]) =>
      name(join(dirname(path), target))
    ),
  ]));
}

function forbidden(graph) {
  const folder = (file) => file.split("/")[0];
  return [...graph].flatMap(([file, targets]) =>
    targets.filter((target) => !ALLOWED.get(folder(file)).includes(folder(target))).map((target) =>
      `${file} → ${target}`
    )
  );
}

/** The files that are left once those that import none of the rest are taken away, again and again. */
function inCircles(graph) {
  const rest = new Map([...graph].filter(([, targets]) => targets.some((target) => graph.has(target))));
  return rest.size === graph.size ? [...rest.keys()] : inCircles(rest);
}

Deno.test("imports follow the table of folders, and form no circle", () => {
  const graph = importGraph();
  assert.equal(ALLOWED.size, 11);
  assert.deepEqual([forbidden(graph), inCircles(graph)], [[], []]);

  graph.get("core/text.ts").push("store/ids.ts", "core/prose.ts");
  assert.deepEqual(forbidden(graph), ["core/text.ts → store/ids.ts"]);
  assert.ok(inCircles(graph).includes("core/prose.ts"));
});

/** The files that a file loads, itself included. An import of types loads nothing. */
function loadedBy(file, found = new Set()) {
  if (found.has(file)) return found;
  found.add(file);
  for (const [, target] of read(join(ROOT, file)).matchAll(/^import (?!type )[^;]*?"(\.[^"]+\.tsx?)"/gm)) {
    loadedBy(join(dirname(file), target).replaceAll("\\", "/"), found);
  }
  return found;
}

Deno.test("the window, the commands and the shim load no schema of the wire, since zod is slow to load", () => {
  assert.ok(loadedBy("server/worker.ts").has("core/wire.ts"));
  const entries = [
    "window/main.tsx",
    ...["mcp", "link", "list", "answer"].map((name) => `cli/commands/${name}.ts`),
  ];
  assert.deepEqual(entries.filter((entry) => loadedBy(entry).has("core/values.ts")), []);
  const shim = ["cli/commands/link.ts", "agent/tool_calls.ts", "hosts/codex/follow.ts"];
  const adapters = ["claude_code", "copilot", "opencode", "pi"].map((host) => `hosts/${host}/adapter.ts`);
  const loaded = new Set([...shim, ...adapters].flatMap((entry) => [...loadedBy(entry)]));
  assert.deepEqual([...loaded].filter((file) => /^import \* as z /m.test(read(join(ROOT, file)))), []);
});
