/** What being connected, and being watched, costs each real host, in a turn of many tool calls. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import { launchClaude } from "../tests/hosts/claude_terminal.ts";
import { claude, codexDaemon, opencode1, opencode2, pi } from "../tests/hosts/drivers.ts";
import { copilot } from "../tests/hosts/copilot.ts";
import { callWords, Model } from "../tests/hosts/model.ts";
import { launchPi } from "../tests/hosts/pi_terminal.ts";
import { browse } from "../tests/support/browser.ts";
import { write } from "../tests/support/files.ts";
import { sessionsOf } from "../tests/support/live_session.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { until } from "../tests/support/waiting.ts";
import { interleaved, type Probe, report } from "./measure.ts";

const CALLS = 50;
/** Short turns come first, since a host and a window go on loading for a while after they have started. */
const WARM_UP_CALLS = 5;

interface Driver {
  title: string;
  host: string;
  prepare?(box: Sandbox, model: Model): void;
  open(box: Sandbox, model: Model, name: string, earlier?: unknown): Running | Promise<Running>;
}

interface Running {
  prompt(text: string): unknown;
  idle?(): unknown;
  tty?: { shows(text: string): Promise<unknown> };
}

interface Subject {
  driver: Driver;
  /** Reading a small file is the quickest call, and so the one in which a fixed cost shows most. */
  read(path: string): string;
  /** The turns of a quick host vary by more than the target allows, so its medians take more of them. */
  rounds: number;
}

const SUBJECTS: Subject[] = [
  {
    driver: { ...claude, open: (box, model) => launchClaude(box, model) },
    read: (file_path) => callWords("Read", { file_path }),
    rounds: 9,
  },
  {
    driver: codexDaemon,
    read: (path) => callWords("exec_command", { cmd: `cat ${path}`, login: false }),
    rounds: 5,
  },
  { driver: opencode1, read: (filePath) => callWords("read", { filePath }), rounds: 5 },
  { driver: opencode2, read: (path) => callWords("read", { path }), rounds: 5 },
  { driver: copilot, read: (path) => callWords("view", { path }), rounds: 5 },
  {
    driver: { ...pi, open: (box, model) => launchPi(box, model) },
    read: (path) => callWords("read", { path }),
    rounds: 9,
  },
];

/** Starts the host, and gives a function that times a turn from the model's first request to its last. */
async function start(
  box: Sandbox,
  { driver, read }: Subject,
  connect: boolean,
): Promise<(calls: number) => Promise<number>> {
  const model = new Model(box);
  driver.prepare?.(box, model);
  if (connect) await (await box.start()).ok(["connect", driver.host]);
  const host = await driver.open(box, model, "A");
  return async (calls) => {
    const words = crypto.randomUUID();
    // Each call is of another file, since hosts stop a model that repeats itself.
    model.script = Array.from(
      { length: calls },
      (_, i) => read(write(join(box.project, `${words.slice(0, 4)}_${i}`), words)),
    );
    model.answer = { words: `Read ${words}` };
    model.requests = [];
    await host.prompt(`Round ${crypto.randomUUID()}`);
    const last = await until(() => model.requests[calls], `${calls} calls`, 120_000);
    if (!last.text.includes(words)) throw new Error(`${driver.title} did not read the file: ${last.text}`);
    await host.tty?.shows(`Read ${words}`);
    await host.idle?.();
    return last.at - model.requests[0]!.at;
  };
}

/** A host slows down as its history grows, and one process is quicker than the next, so each round starts its own. */
function probe(subject: Subject, state: "alone" | "connected" | "watched"): Probe {
  return async () => {
    await using box = new Sandbox();
    const browser = state === "watched" ? await browse(box) : undefined;
    const turn = await start(box, subject, state !== "alone");
    // Some hosts have no session before their first turn.
    await turn(WARM_UP_CALLS);
    const page: Page | undefined = await browser?.tab({ thread: (await sessionsOf(box))[0].conversation_id });
    await page?.locator(".steps").waitFor();
    await turn(WARM_UP_CALLS);
    return await turn(CALLS);
  };
}

export async function longTurns(): Promise<void> {
  for (const subject of SUBJECTS) {
    const [own, seen, theirs] = await interleaved(subject.rounds, [
      probe(subject, "connected"),
      probe(subject, "watched"),
      probe(subject, "alone"),
    ]);
    const measure = `A turn of ${CALLS} tool calls in ${subject.driver.title}`;
    report(measure, own, "the same, not connected", theirs);
    report(`${measure}, watched`, seen, "the same, not connected", theirs);
  }
}
