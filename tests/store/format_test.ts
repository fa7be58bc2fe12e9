/** What is written, and what is refused before anything is. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { decodeLine, encodeLine } from "../../store/history/format.ts";
import { filesIn, read } from "../support/files.ts";
import { TemporaryInbox } from "../support/history.ts";
import { ROOT, scenario } from "../support/sandbox.ts";

const objectsIn = (value) =>
  value && typeof value === "object"
    ? [...Array.isArray(value) ? [] : [value], ...Object.values(value).flatMap(objectsIn)]
    : [];

Deno.test("each released line is written whole in the current format, and refused with an unknown field at any depth", () => {
  const lines = filesIn(join(ROOT, "tests", "fixtures")).filter((path) => path.endsWith(".jsonl"))
    .flatMap((path) => read(path).split("\n")).map(decodeLine).filter((line) => line.kind);
  assert.equal(new Set(lines.map(({ kind }) => kind)).size, 13);
  for (const line of lines) {
    const v = { message: 2, picks: 2, seen: 1, resolution: 1, deleted: 1 }[line.kind] ?? 3;
    assert.deepEqual(decodeLine(encodeLine(line)), { ...line, v });
    for (const object of objectsIn(line)) {
      object.unheard_of = true;
      assert.throws(() => encodeLine(line), /cannot be stored.*unheard_of/s);
      delete object.unheard_of;
    }
  }
});

Deno.test("a line with an unknown field leaves the log and the index as they were", () => {
  using temporary = new TemporaryInbox();
  const { history, index } = temporary.inbox;
  const { record } = history.read(temporary.post("First"));
  const before = read(temporary.logOf());
  const author = { ...record.author, mood: "sunny" };
  assert.throws(
    () => history.append({ kind: "message", id: "msg_2", record: { ...record, author } }),
    /mood/,
  );
  assert.deepEqual([read(temporary.logOf()), index.post("msg_2")], [before, undefined]);
});

scenario("the person may give an upload a path, as an agent does, in a draft and in a Send", async (box) => {
  const { thread_id } = await (await box.agent()).send("Show me");
  const attachments = [{ sha256: (await box.upload("Notes")).sha256, name: "a.txt", path: "docs/a.txt" }];
  const { draft } = await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "", attachments });
  assert.deepEqual(draft, (await box.thread(thread_id)).draft);
  assert.equal((await box.reply(thread_id, "", { attachments })).attachments[0].name, "a.txt");
});
