/** Starting, writing and waking, with no history. */
import { join } from "node:path";
import { pi } from "../tests/hosts/drivers.ts";
import { callWords, Model } from "../tests/hosts/model.ts";
import { remember as keepAnswer } from "../tests/support/decisions.ts";
import { read, write } from "../tests/support/files.ts";
import { liveSession } from "../tests/support/live_session.ts";
import { cpuOf, memoryOf } from "../tests/support/processes.ts";
import { ask } from "../tests/support/questions.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { sleep, until } from "../tests/support/waiting.ts";
import { interleaved, report, summary, timed } from "./measure.ts";
import { type Connected, reference, shim } from "./stdio_server.ts";

export const BODY: string = `${"The importer reads each row, checks it and retries twice. ".repeat(17)}\n\n${
  ask("Go ahead?")
}`;

export const send = (agent: Connected): Promise<number> =>
  timed(() => agent.call("send_message", { body: BODY }));

export function remember(memory: Connected): Promise<number> {
  const entities = [{ name: crypto.randomUUID(), entityType: "message", observations: [BODY] }];
  return timed(() => memory.call("create_entities", { entities }));
}

export async function coldStart(box: Sandbox): Promise<number> {
  await box.ok(["stop"]);
  return timed(() => box.start());
}

function launched(start: typeof shim, box: Sandbox): () => Promise<number> {
  return async () => {
    let server: Connected | undefined;
    const took = await timed(async () => server = await start(box));
    await server?.close();
    return took;
  };
}

export async function startingWithDecisions(): Promise<void> {
  await using many = await new Sandbox().start();
  await using none = await new Sandbox().start();
  await keepAnswer(many, await many.agent());
  const [path = ""] = many.holding('"dec_');
  write(path, read(path).repeat(10_000));
  const [own, theirs] = await interleaved(30, [launched(shim, many), launched(shim, none)]);
  report("Shim launch with 10,000 decisions", own, "the same with none", theirs);
}

export async function starting(): Promise<void> {
  await using box = await new Sandbox().start();
  await using cold = new Sandbox();
  const empty = write(join(box.root, "empty.js"), "console.log(); await Deno.stdin.read(new Uint8Array(1));");
  const [own, theirs, background, shimMemory, emptyMemory] = await interleaved(30, [
    launched(shim, box),
    launched(reference, box),
    () => coldStart(cold),
    async () => {
      const agent = await shim(box);
      await send(agent);
      const used = memoryOf(agent.pid);
      return agent.close().then(() => used);
    },
    async () => {
      const child = box.exec(box.command.with(-1, empty));
      await until(() => child.stdout);
      const used = memoryOf(child.pid);
      return child.finish().then(() => used);
    },
  ]);
  report("Shim launch to the `tools/list` reply", own!, "the reference server's", theirs!);
  report(
    "Shim memory, after a message",
    shimMemory!,
    "an empty script, run the same way",
    emptyMemory!,
    "MiB",
  );
  report("`--background`, cold", background!, "the reference server's start", theirs!);
}

export async function writing(): Promise<void> {
  await using box = new Sandbox();
  const file = join(box.root, "memory.jsonl");
  const [agent, memory] = [await shim(box), await reference(box, file)];
  const [own, theirs] = await interleaved(1000, [
    () => send(agent),
    () => (write(file, ""), remember(memory)),
  ]);
  report("`send_message`, synced", own!, "the reference's unsynced write to an empty file", theirs!);

  const crowd = await box.direct();
  for (let i = 0; i < 200; i++) {
    const agent_session = `waiter-${i}`;
    const { thread_id } = await crowd.send(BODY, { agent_session });
    void crowd.wait({ thread_id, agent_session });
    await box.untilWaiting(thread_id);
  }
  const [woken, sent] = await interleaved(200, [async () => {
    const { thread_id } = await agent.call("send_message", { body: BODY });
    const waiting = agent.call("wait_for_reply", { thread_id });
    await box.untilWaiting(thread_id);
    let replying;
    const took = await timed(() => (replying = box.reply(thread_id, "Yes"), waiting));
    await replying;
    await box.untilDeliveries(thread_id, "delivered");
    return took;
  }, () => send(agent)]);
  report("Send to the reply in a waiting client, 200 others waiting", woken!, "`send_message`", sent!);
}

export async function wakingPi(): Promise<void> {
  await using box = new Sandbox();
  const model = new Model(box);
  await (await box.start()).ok(["connect", "pi"]);
  const host = await pi.open(box, model, "A");
  await host.prompt(callWords("send_message", { body: BODY }));
  const { thread_id } = await until(async () => (await box.rows())[0]);
  const toModel = (say: (words: string) => unknown) => async (): Promise<number> => {
    await host.idle();
    await sleep(100);
    const [words, started] = [crypto.randomUUID(), performance.now()];
    await say(words);
    return (await model.sees(words)).at - started;
  };
  const [woken, typed] = await interleaved(40, [
    toModel((words) => box.reply(thread_id, words)),
    toModel(host.prompt),
  ]);
  report("Send to an idle Pi's model request", woken!, "a typed prompt's", typed!);
}

export async function idling(): Promise<void> {
  await using box = await new Sandbox().start();
  const pids = [box.registry.pid];
  for (let i = 0; i < 50; i++) {
    const idle = await liveSession(box, `session-${i}`);
    await idle.ask("Idle");
    pids.push(idle.shim.pid);
  }
  // V8 tidies its heap a few times in the first minute after the work ends.
  await sleep(60_000);
  const total = (): number => pids.reduce((sum, pid) => sum + cpuOf(pid), 0);
  const before = total();
  const took = await timed(() => sleep(60_000));
  report(
    "CPU of an idle server and its 50 sessions",
    summary([(total() - before) / took / 1e4]),
    "one core",
    summary([100]),
    "%",
  );
}
