/** The manual's tables say what the code does, and its links lead somewhere. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import MarkdownIt from "markdown-it";
import { REFERENCE, TABLES, withTables } from "../scripts/manual.ts";
import { filesIn, read } from "./support/files.ts";
import { ROOT } from "./support/sandbox.ts";

const PAGES = [
  ...["README.md", "SECURITY.md", "CHANGELOG.md"].map((name) => join(ROOT, name)),
  ...filesIn(join(ROOT, "docs")).filter((path) => path.endsWith(".md")),
];

const tokensOf = (path) => new MarkdownIt().parse(read(path), {});

function linksOf(path) {
  return tokensOf(path).flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => !/^https?:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split("#");
      return { link, target: file ? join(dirname(path), file) : path, anchor };
    });
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(path) {
  return tokensOf(path).filter((_, i, all) => all[i - 1]?.type === "heading_open")
    .map(({ content }) => content.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

Deno.test('the tables that "deno task manual" writes are up to date', () => {
  const pages = filesIn(REFERENCE).map((path) => read(path).replaceAll("\r", ""));
  const unpadded = (page) => page.replace(/ +/g, " ").replace(/-+/g, "-");
  const placed = [...pages.join("").matchAll(/<!-- table: (\w+) -->\n\n\|/g)].map(([, name]) => name);
  assert.deepEqual(placed.sort(), Object.keys(TABLES).sort());
  for (const page of pages) assert.equal(unpadded(page), unpadded(withTables(page)));
});

Deno.test("every relative link and anchor in the manual resolves", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)))
      .map(({ link }) => `${relative(ROOT, page)}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page", () => {
  const [readme, ...others] = PAGES;
  const linked = linksOf(readme).map(({ target }) => target);
  assert.deepEqual(others.filter((page) => !linked.includes(page)), []);
});
