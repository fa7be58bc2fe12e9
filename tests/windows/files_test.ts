/** What only Windows does differently with files. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { replaceFile } from "../../system/files.ts";
import { read, write } from "../support/files.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("a file is replaced although another process keeps reading it", async (box) => {
  const path = write(join(box.root, "inbox.json"), "0");
  const reading = `console.log("reading");
    setInterval(() => Deno.readTextFile(${JSON.stringify(path)}).catch(() => {}), 1);`;
  const reader = box.exec([Deno.execPath(), "eval", reading]);
  await until(() => reader.stdout);
  for (let i = 1; i <= 300; i++) replaceFile(path, `${i}`, { sync: "none" });
  assert.equal(read(path), "300");
}, { ignore: POSIX });
