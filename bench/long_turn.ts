/** What being connected, and being watched, costs each real host, in a turn of many tool calls. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import { claude, codexDaemon, opencode1, opencode2, pi } from "../tests/hosts/drivers.ts";
import { copilot } from "../tests/hosts/copilot.ts";
import { callWords, Model } from "../tests/hosts/model.ts";
import { browse } from "../tests/support/browser.ts";
import { write } from "../tests/support/files.ts";
import { sessionsOf } from "../tests/support/live_session.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { until } from "../tests/support/waiting.ts";
import { interleaved, type Probe, report } from "./measure.ts";

const CALLS = 50;

interface Driver {
  title: string;
  host: string;
  prepare?(box: Sandbox, model: Model): void;
  open(box: Sandbox, model: Model, name: string, earlier?: unknown): Running | Promise<Running>;
}

interface Running {
  prompt(text: string): unknown;
  idle(): unknown;
}

/** Reading a small file is the quickest call, and so the one in which a fixed cost shows most. */
const READS: [Driver, (path: string) => string][] = [
  [claude, (file_path) => callWords("Read", { file_path })],
  [codexDaemon, (path) => callWords("exec_command", { cmd: `cat ${path}`, login: false })],
  [opencode1, (filePath) => callWords("read", { filePath })],
  [opencode2, (path) => callWords("read", { path })],
  [copilot, (path) => callWords("view", { path })],
  [pi, (path) => callWords("read", { path })],
];

/** The probe times one turn, from the model's first request to its last. */
async function turns(box: Sandbox, [driver, read]: (typeof READS)[number], connect: boolean): Promise<Probe> {
  const model = new Model(box);
  driver.prepare?.(box, model);
  if (connect) await (await box.start()).ok(["connect", driver.host]);
  const host = await driver.open(box, model, "A");
  return async (round) => {
    const words = `File ${round}, read`;
    // Each call is of another file, since hosts stop a model that repeats itself.
    model.script = Array.from(
      { length: CALLS },
      (_, i) => read(write(join(box.project, `${round}_${i}`), words)),
    );
    model.requests = [];
    await host.prompt(`Round ${crypto.randomUUID()}`);
    const last = await until(() => model.requests[CALLS], `${CALLS} calls`, 120_000);
    if (!last.text.includes(words)) throw new Error(`${driver.title} did not read the file: ${last.text}`);
    await host.idle();
    return last.at - model.requests[0]!.at;
  };
}

/** The same probe with a window open on the session's conversation. */
async function watched(box: Sandbox, probe: Probe): Promise<Probe> {
  const { tab } = await browse(box);
  return async (round) => {
    // Some hosts have no session before their first turn, which only warms up.
    if (round < 0) return await probe(round);
    const { conversation_id } = (await sessionsOf(box)).at(-1);
    await using page: Page = await tab({ thread: conversation_id });
    await page.locator(".steps").waitFor();
    return await probe(round);
  };
}

export async function longTurns(): Promise<void> {
  for (const each of READS) {
    await using connected = new Sandbox();
    // A host slows down as its history grows, so each probe has a session of its own.
    await using shown = new Sandbox();
    await using alone = new Sandbox();
    // The turns of the two quickest vary by more than the target allows, so their medians take more of them.
    const [own, seen, theirs] = await interleaved([claude, pi].some((quick) => quick === each[0]) ? 15 : 5, [
      await turns(connected, each, true),
      await watched(shown, await turns(shown, each, true)),
      await turns(alone, each, false),
    ]);
    const turn = `A turn of ${CALLS} tool calls in ${each[0].title}`;
    report(turn, own, "the same, not connected", theirs);
    report(`${turn}, watched`, seen, "the same, not connected", theirs);
  }
}
