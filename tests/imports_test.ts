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

/** The window's layers, from the top. `main.tsx` is part of the app. */
const LAYERS = ["app", "features", "parts", "state", "basics"];

/** The imports between the window's folders, each folder named as `layer` or `layer/folder`. */
function windowFolders() {
  const folderOf = (file) => dirname(file).slice("window/".length) || "app";
  const folders = new Map();
  for (const [file, targets] of [...importGraph()].filter(([file]) => file.startsWith("window/"))) {
    const others = targets.filter((each) => each.startsWith("window/")).map(folderOf);
    folders.getOrInsert(folderOf(file), []).push(...others.filter((each) => each !== folderOf(file)));
  }
  return folders;
}

function upward(folders) {
  const depth = (folder) => LAYERS.indexOf(folder.split("/")[0]);
  const isAllowed = (from, to) =>
    depth(from) >= 0 && depth(to) >= depth(from) && !(depth(from) === 1 && depth(to) === 1);
  return [...folders].flatMap(([from, all]) =>
    all.filter((to) => !isAllowed(from, to)).map((to) => `${from} → ${to}`)
  );
}

Deno.test("the window's imports run down its layers, between no two features and in no circle of folders", () => {
  const folders = windowFolders();
  assert.deepEqual([upward(folders), inCircles(folders)], [[], []]);

  folders.get("state/place").push("parts/files", "state/lists");
  folders.get("features/list").push("features/thread");
  assert.deepEqual(upward(folders).sort(), ["features/list → features/thread", "state/place → parts/files"]);
  assert.ok(inCircles(folders).includes("state/lists"));
});

Deno.test("the window's state touches no DOM", () => {
  const code = (path) => read(path).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
  const usesDom = /\b(document|location|history|matchMedia|getSelection|\w*Element)\b|from "preact|\.tsx"/;
  assert.deepEqual(filesIn(join(ROOT, "window", "state")).filter((path) => usesDom.test(code(path))), []);
  assert.match(code(join(ROOT, "window", "parts", "focus", "focus.ts")), usesDom);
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
