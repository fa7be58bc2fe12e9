import assert from "node:assert/strict";
import { Watch } from "../../core/watch.ts";

Deno.test("a condition that throws fails its own wait, and neither the change nor another wait", async () => {
  const watch = new Watch();
  let changed = false;
  const failing = watch.until(() => changed && assert.fail("broken"));
  const other = watch.until(() => changed);
  changed = true;
  watch.changed();
  await assert.rejects(failing, /broken/);
  assert.equal(await other, true);
  watch.changed();
});
