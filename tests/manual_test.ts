/** The manual says what the code does. */
import assert from "node:assert/strict";
import { DOCS, withTables } from "../scripts/manual.ts";
import { filesIn, read } from "./support/files.ts";

Deno.test('the tables that "deno task manual" writes are up to date', () => {
  const pages = filesIn(DOCS).filter((path) => path.endsWith(".md")).map((path) =>
    read(path).replaceAll("\r", "")
  );
  const unpadded = (page) => page.replace(/ +/g, " ").replace(/-+/g, "-");
  assert.ok(pages.some((page) => page.includes("<!-- table: hosts -->")));
  for (const page of pages) assert.equal(unpadded(page), unpadded(withTables(page)));
});
