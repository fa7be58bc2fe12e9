/** The table of routes, and what follows from it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { addressOf } from "../../core/client.ts";
import { withMachineIds, withOwnIds } from "../../core/machines/ids.ts";
import { ROUTES as TABLE } from "../../core/routes.ts";
import { read } from "../support/files.ts";
import { ROUTES as SERVED } from "../support/routes.ts";
import { ROOT, scenario } from "../support/sandbox.ts";

const HEADINGS = {
  anyone: "Open to anyone",
  person: "With the person's key",
  joiner: "Machines and devices",
  local: "Machines and devices",
  agent: "With the agents' token",
};

/** Each route in a table of the manual, with its row and the heading above that. */
function documented() {
  return read(join(ROOT, "docs", "reference", "routes.md")).split(/^#+ /m).flatMap((part) =>
    [...part.matchAll(/^\|([^|]*)\|.*/gm)].flatMap(([row, first]) =>
      [...first.matchAll(/(GET|POST) `([^`]+)`/g)].map(([, method, path]) => (
        { name: `${method} ${path}`, row, heading: part.split(/\r?\n/)[0] }
      ))
    )
  );
}

Deno.test("the manual has each route of the table and no other, under its guard and with its fields", () => {
  const rows = documented();
  assert.deepEqual(rows.map(({ name }) => name).sort(), Object.keys(TABLE).sort());
  const wrong = rows.flatMap(({ name, row, heading }) => {
    const { who, query, body, answer } = TABLE[name];
    const fields = [query, body, answer].flatMap((shape) => Object.keys(shape?.shape ?? {}));
    const missing = fields.filter((field) => !new RegExp(`[ ?&\`]${field}\\b`).test(row));
    return [...missing, ...heading === HEADINGS[who] ? [] : [HEADINGS[who]]].map((each) =>
      `${name}: ${each}`
    );
  });
  assert.deepEqual(wrong, []);
});

Deno.test("each route is served, and each of the person's also for another machine", () => {
  const expected = Object.entries(TABLE).flatMap(([name, { who, atRoot }]) => [
    atRoot ? name : name.replace(" ", " /api/inbox"),
    ...who === "person" ? [name.replace(" ", " /api/inbox/machines/:name")] : [],
  ]);
  assert.deepEqual(SERVED.toSorted(), expected.sort());
});

Deno.test("a far id gains its machine as it comes in, and sends its calls back there", () => {
  const project = { id: "p" };
  const own = { thread_id: "t", project, subject: "t", messages: [{ thread_id: "t" }] };
  const { thread } = withMachineIds({ thread: own }, "dev");
  assert.deepEqual(thread, {
    ...own,
    thread_id: "dev:t",
    machine: "dev",
    project: { id: "dev:p", machine: "dev" },
  });
  const list = { sections: [{ id: "new", threads: [own, { ...own, machine: "dev" }] }] };
  assert.deepEqual(withMachineIds(list).sections, [{ id: "new", threads: [own, thread] }]);
  assert.partialDeepStrictEqual(withOwnIds(withMachineIds(list)), list);

  assert.deepEqual(addressOf("POST /decisions", { body: { project: "dev:p", text: "dev:words" } }), {
    machine: "dev",
    path: "machines/dev/decisions",
    body: { project: "p", text: "dev:words" },
  });
  assert.equal(addressOf("GET /threads/:id", { id: "dev:../x" }).path, "machines/dev/threads/..%2Fx");
  assert.equal(
    addressOf("POST /messages/:id/picks", { id: "m", within: "dev:t" }).path,
    "machines/dev/messages/m/picks",
  );
  assert.equal(addressOf("GET /threads", { query: { project: "dev:p" } }).path, "threads?project=dev%3Ap");
});

scenario("input over a limit is refused with a sentence that names the limit", async (box) => {
  const { thread_id } = await (await box.agent()).send("Hello");
  const comments = Array(501).fill({ sha256: "x", from: 1, to: 1, text: "x" });
  const refusal = async (body) =>
    (await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "", ...body })).error;
  assert.equal(await refusal({ comments }), "comments: That is over the limit of 500 comments.");
  assert.equal(
    await refusal({ attachments: [{ sha256: "x", name: "x".repeat(501) }] }),
    "attachments.0.name: That is over the limit of 500 characters.",
  );
});
