/** One real host, connected by `inbox connect`, with the scripted model behind it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { callWords, Model } from "./model.ts";

/** The shims below a process. */
export function shimsOf(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-eo", "pid=,ppid=,args="] }).outputSync();
  const all = new TextDecoder().decode(stdout).trim().split("\n").map((line) =>
    /(\d+)\s+(\d+) (.*)/.exec(line).slice(1)
  );
  const below = (parent) =>
    all.filter(([, ppid]) => ppid === parent).flatMap((each) => [each, ...below(each[0])]);
  return below(`${pid}`).filter(([, , args]) => / (link|mcp)$/.test(args)).map(([each]) => Number(each));
}

const ADAPTERS = {
  pi: ".pi/agent/extensions/inbox.js",
  opencode: ".config/opencode/plugins/inbox.js",
  "claude-code": ".claude/skills/inbox/hooks/mod.js",
};
export const adapterFile = (box, { host }) => join(box.home, ADAPTERS[host]);

export const ended = (pids) => until(() => !pids.some(isAlive), "the shims to end");

export function hostScenario(driver, name, body, { before } = {}) {
  scenario(`${driver.title}: ${name}`, async (box) => {
    const model = new Model(box);
    driver.prepare?.(box, model);
    before?.(box);
    await box.ok(["connect", driver.host]);

    /** Has the agent call a tool, waits for the turn to end, and returns the request with the result. */
    async function call(host, tool, input, more) {
      const from = model.requests.length;
      await host.prompt(callWords(tool, input), more);
      const isResult = ({ text }) => /tool_call_id|tool_result|_call_output/.test(text);
      const result = await until(() => model.requests.slice(from).find(isResult), `the result of ${tool}`);
      await host.idle();
      return result;
    }

    await body({
      box,
      model,
      call,
      open: (label = "A", earlier) => driver.open(box, model, label, earlier),
      /** Has the agent ask, and returns the thread's id. */
      async ask(host, more) {
        const { text } = await call(host, "send_message", { body: QUEUE }, more);
        assert.match(text, /will arrive by itself/);
        return /msg_\w{26}/.exec(text)[0];
      },
      /** One more whole turn, by whose end a second wake would have shown. */
      async settle(host) {
        const words = `Ping ${crypto.randomUUID()}`;
        await host.idle();
        await host.prompt(words);
        await model.sees(words);
        await host.idle();
      },
      /** What the window says of a reply that was handed over. */
      handedOver: driver.flags?.includes("--no-daemon") ? "queued" : "delivered",
    });
  });
}
