/** The same work with a long history. */
import { join } from "node:path";
import { memoryOf, Sandbox, write } from "../tests/support/sandbox.ts";
import { seedHistory } from "../tests/support/store.ts";
import { interleaved, report, type Summary, summary, timed } from "./measure.ts";
import { BODY, coldStart, remember, send } from "./small.ts";
import { reference, shim } from "./stdio_server.ts";

/** The least that any reader of these logs has to do. It prints how long that took. */
const BARE_READ = `const started = performance.now();
for (const path of Deno.args) for (const line of Deno.readTextFileSync(path).split("\\n")) line && JSON.parse(line);
console.log(performance.now() - started);`;

function withHistory(messages: number): Sandbox {
  const box = new Sandbox();
  seedHistory(box.dir, { messages });
  return box;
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
  report("`send_message` at 10,000", own!, "the reference's write at 10,000", theirs!, 0.05);
}

export async function atHundredThousand(): Promise<void> {
  await using empty = new Sandbox();
  await using small = withHistory(1_000);
  await using large = withHistory(100_000);
  const script = write(join(large.root, "bare.js"), BARE_READ);
  const bareRead = async (): Promise<number> =>
    Number((await large.exec([Deno.execPath(), "run", "-R", script, ...large.logFiles]).finish()).stdout);
  const memory = (box: Sandbox) => (): Promise<number> => Promise.resolve(memoryOf(box.registry.pid));
  const search = (): Promise<number> => timed(() => large.api("threads?q=ticket+99999."));
  const [emptyStart, emptyMemory, largeStart, largeMemory, bare, searched] = await interleaved(15, [
    () => coldStart(empty),
    memory(empty),
    () => coldStart(large),
    memory(large),
    bareRead,
    search,
  ]) as [Summary, Summary, Summary, Summary, Summary, Summary];
  const allowance = summary([emptyStart.median + 1.5 * bare.median]);
  report("Cold start at 100,000", largeStart, "the empty start, plus 1.5 bare reads", allowance, 1);
  report("Server memory at 100,000, at start", largeMemory, "the empty server's", emptyMemory, 2.5, "MiB");
  report("Search at 100,000", searched, "a bare read and parse of the logs", bare, 1);

  const agents = [await shim(large), await shim(small)];
  const thread = (round: number): string => `msg_${`${Math.abs(round) + 1}`.padStart(26, "0")}`;
  const probes = {
    "`send_message`": agents.map((agent) => () => send(agent)),
    "A thread read": [large, small].map((box) => (round: number) => timed(() => box.thread(thread(round)))),
    "The first list page": [large, small].map((box) => () => timed(() => box.api("threads"))),
  };
  for (const [name, pair] of Object.entries(probes)) {
    const [own, theirs] = await interleaved(300, pair);
    report(`${name} at 100,000`, own!, "the same at 1,000", theirs!, 1.5);
  }

  const during: number[] = [];
  for (let i = 0; i < 10; i++) {
    let done = false;
    void search().then(() => done = true);
    while (!done) during.push(await send(agents[0]!));
  }
  report("`send_message` during that search", summary(during), "the search", searched, 0.1);
}
