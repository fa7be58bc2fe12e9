/** The same work with a long history. */
import { join } from "node:path";
import type { Project } from "../core/wire.ts";
import { write } from "../tests/support/files.ts";
import { seedHistory } from "../tests/support/history.ts";
import { memoryOf } from "../tests/support/processes.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { interleaved, report, summary, timed } from "./measure.ts";
import { BODY, coldStart, remember, send } from "./small.ts";
import { reference, shim } from "./stdio_server.ts";

/** The least that any reader of these logs has to do. It prints how long that took. */
const BARE_READ = `const started = performance.now();
for (const path of Deno.args) for (const line of Deno.readTextFileSync(path).split("\\n")) line && JSON.parse(line);
console.log(performance.now() - started);`;

function withHistory(messages: number, projects?: number): Sandbox {
  const box = new Sandbox();
  seedHistory(box.dir, { messages, projects });
  return box;
}

async function bareRead(box: Sandbox): Promise<number> {
  const script = write(join(box.root, "bare.js"), BARE_READ);
  return Number((await box.exec([Deno.execPath(), "run", "-R", script, ...box.logFiles]).finish()).stdout);
}

export async function startToList(box: Sandbox): Promise<number> {
  return await coldStart(box) + await timed(() => box.api("threads"));
}

export async function besideReference(): Promise<void> {
  await using box = withHistory(10_000);
  const entity = (i: number): string =>
    JSON.stringify({ type: "entity", name: `${i}`, entityType: "message", observations: [BODY] });
  const file = write(
    join(box.root, "memory.jsonl"),
    Array.from({ length: 10_000 }, (_, i) => entity(i)).join("\n"),
  );
  const [agent, memory] = [await shim(box), await reference(box, file)];
  const [own, theirs] = await interleaved(100, [() => send(agent), () => remember(memory)]);
  report("`send_message` at 10,000", own!, "the reference's write at 10,000", theirs!);
}

/** The worst case: one project holds the whole history. */
export async function deleting(): Promise<void> {
  const [bare, waits]: [number[], number[]] = [[], []];
  const deleteAll = (messages: number) => async (): Promise<number> => {
    await using box = await withHistory(messages, 1).start();
    const agent = await shim(box);
    await send(agent);
    if (messages > 10_000) bare.push(await bareRead(box));
    const { id } = (await box.api("projects")).projects.find(({ name }: Project) => name !== "shop");
    let [took, longest] = [0, 0];
    void timed(() => box.api(`projects/${id}/delete`, {})).then((time) => took = time);
    while (!took) longest = Math.max(longest, await send(agent));
    if (messages > 10_000) waits.push(longest);
    return took;
  };
  const [large, small] = await interleaved(5, [deleteAll(100_000), deleteAll(10_000)]);
  report("Deleting a project of 100,000", large, "the same at 10,000", small);
  report(
    "The slowest `send_message` during that",
    summary(waits),
    "a bare read and parse of its log",
    summary(bare),
  );
}

export async function atHundredThousand(): Promise<void> {
  await using empty = new Sandbox();
  await using small = withHistory(1_000);
  await using large = withHistory(100_000);
  const memory = (box: Sandbox) => (): Promise<number> => Promise.resolve(memoryOf(box.registry.pid));
  const search = (): Promise<number> => timed(() => large.api("threads?q=ticket+99999."));
  const [firstStart, emptyStart, emptyMemory, largeStart, largeMemory, bare, searched, common] =
    await interleaved(15, [
      async () => {
        await large.ok(["stop"]);
        large.removeIndex();
        return timed(() => large.start());
      },
      () => startToList(empty),
      memory(empty),
      () => startToList(large),
      memory(large),
      () => bareRead(large),
      search,
      () => timed(() => large.api("threads?q=importer")),
    ]);
  report("Start to the first list page at 100,000", largeStart, "the same on an empty folder", emptyStart);
  report(
    "Server memory at 100,000, after that",
    largeMemory,
    "the same on an empty folder",
    emptyMemory,
    "MiB",
  );
  report(
    "The first start at 100,000, which builds the index",
    firstStart,
    "a bare read and parse of the logs",
    bare,
  );
  report("Search at 100,000", searched, "the bare read", bare);
  report("Search for a word that all 100,000 hold", common, "the bare read", bare);

  const agents = [await shim(large), await shim(small)];
  const thread = (round: number): string => `msg_${`${Math.abs(round) + 1}`.padStart(26, "0")}`;
  const probes = {
    "`send_message`": agents.map((agent) => () => send(agent)),
    "A thread read": [large, small].map((box) => (round: number) => timed(() => box.thread(thread(round)))),
    "The first list page": [large, small].map((box) => () => timed(() => box.api("threads"))),
  };
  for (const [name, pair] of Object.entries(probes)) {
    const [own, theirs] = await interleaved(300, pair);
    report(`${name} at 100,000`, own!, "the same at 1,000", theirs!);
  }

  const during: number[] = [];
  for (let i = 0; i < 10; i++) {
    let done = false;
    void search().then(() => done = true);
    while (!done) during.push(await send(agents[0]!));
  }
  report("`send_message` during that search", summary(during), "the search", searched);
}
