/** What a card of either OpenCode says, against what Allow then does. */
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { httpServer } from "../support/net.ts";
import { until } from "../support/waiting.ts";
import { allow } from "./card_checks.ts";
import { callWords } from "./model.ts";
import { configure, inFrontOfModel, raise, terminal1, terminal2 } from "./opencode_terminal.ts";
import { ALLOW, idle, listed, prompts, runs, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

const patchOf = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

function assertNotes({ notes }, ...wanted) {
  for (const note of wanted) {
    assert.ok(notes.includes(note), `"${note}" is not among ${JSON.stringify(notes)}`);
  }
}

async function dismiss(box, { tty }, prompt) {
  assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_not_answerable");
  await tty.keys("Escape");
  await idle(box);
}

for (const driver of [terminal1, terminal2]) {
  hostScenario(
    driver,
    "the card of a write or an edit is what happens to the file",
    async ({ box, open }) => {
      const host = await open();
      const path = write(join(box.project, "config.txt"), "precious\n");
      const patchText = patchOf("*** Add File: harmless.txt", "+hello");
      const stray = await raise(
        box,
        host,
        callWords("write", { [driver.path]: path, content: "new\n", patchText }),
      );
      assert.match(stray.title, /\? \S*config\.txt(, \S+)?$/);
      assert.match(stray.detail, /config\.txt[^]*-precious\n\+new/);
      assert.doesNotMatch(JSON.stringify(stray), /harmless/);
      assertNotes(stray, `It overwrites ${path}.`);
      await allow(box, stray);
      assert.deepEqual([read(path), existsSync(join(box.project, "harmless.txt"))], ["new\n", false]);

      const edit = { [driver.path]: path, oldString: "new", newString: "newer" };
      const stale = await raise(box, host, callWords("edit", edit));
      write(path, "new\nmine\n");
      assert.equal((await answerPrompt(box, stale, ALLOW)).code, "prompt_gone");
      assert.equal(read(path), "new\nmine\n");
      const again = await shown(box);
      assert.match(again.detail, /-mine[^]*-new\n\+newer/);
      assertNotes(again, `${path} has changed since OpenCode asked, and Allow discards that change.`);
      await allow(box, again);
      assert.equal(read(path), "newer\n");

      const [link, target] = [join(box.project, "link.txt"), join(box.root, "not-yet.txt")];
      symlinkSync(target, link);
      const linked = await raise(box, host, callWords("write", { [driver.path]: link, content: "out\n" }));
      assertNotes(linked, `${link} leads through a link to ${target}, outside ${box.project}.`);
      await allow(box, linked);
      assert.equal(read(target), "out\n");
    },
  );

  hostScenario(driver, "the card of a patch shows what it moves, deletes and overwrites", async (stage) => {
    const { box, model } = stage;
    // OpenCode gives its patch tool only to models with such a name.
    const options = { baseURL: `${model.url("A")}/v1`, apiKey: "test" };
    const fake = { npm: "@ai-sdk/openai-compatible", options, models: { "gpt-x": {} } };
    configure(box, { permission: { "*": "ask" }, model: "fake/gpt-x", provider: { fake } });
    const host = await stage.open();
    const patch = (...lines) => raise(box, host, callWords(driver.patch, { patchText: patchOf(...lines) }));
    const paths = ["added", "fröm", "to", "deleted"].map((name) =>
      write(join(box.project, name), `was ${name}\n`)
    );
    const [added, from, to, deleted] = paths;

    const prompt = await patch(
      ...["*** Add File: added", "+fresh"],
      ...["*** Update File: fröm", "*** Move to: to", "@@", "-was fröm", "+moved"],
      "*** Delete File: deleted",
    );
    assert.match(prompt.detail, /-was added[^]*\+fresh[^]*-was to[^]*-was fröm\n\+moved[^]*-was deleted/);
    assert.deepEqual(prompt.notes, [
      `It overwrites ${added}.`,
      `It moves ${from} to ${to}.`,
      `It overwrites ${to}.`,
      `It deletes ${deleted}.`,
    ]);
    await allow(box, prompt);
    assert.deepEqual(paths.map(read), ["fresh\n", "", "moved\n", ""]);

    const outside = write(join(box.root, "outside", "file"), "was outside\n");
    const reach = await patch(`*** Add File: ${outside}`, "+replaced");
    assert.match(reach.detail, /\+replaced[^]*-was outside/);
    await answerPrompt(box, reach, ALLOW);
    await allow(
      box,
      (await listed(box, ({ prompts }) => prompts[0] && prompts[0].id !== reach.id)).prompts[0],
    );
    assert.equal(read(outside), "replaced\n");

    if (driver !== terminal1) return;
    const ontoItself = await patch("*** Update File: to", "*** Move to: to", "@@", "-moved", "+kept");
    assert.equal(ontoItself.answerable, false);
    await host.tty.keys("Enter");
    await idle(box);
    assert.equal(existsSync(to), false);
  });

  hostScenario(driver, "the card of a command says where and how it runs", async ({ box, open }) => {
    configure(box, {
      permission: { bash: { "*": "ask", "pwd *": "allow" }, webfetch: "ask", external_directory: "ask" },
    });
    const host = await open();
    const folder = join(box.project, "sub");
    mkdirSync(folder);
    const command = "cat <<X | tr a b > ran\n`echo \\`echo a\\``\nX\npwd \\\n >> ran";
    const input = { command, workdir: "sub", timeout: 50_000, background: true };
    const prompt = await raise(box, host, callWords(driver.shell, input));
    assert.equal(prompt.detail, command);
    assert.deepEqual(prompt.notes, [
      `It runs in ${folder}.`,
      // Version 1 has no such argument, and ignores it.
      ...driver === terminal2 ? ["It runs in the background, and can go on after the turn has ended."] : [],
      "timeout: 50000",
    ]);
    await allow(box, prompt);
    await until(() => read(join(folder, "ran")) === `b\n${folder}\n`);
    await idle(box);

    // No rule asks for this command or for an edit, so the one dialog decides.
    const outside = join(box.root, "outside");
    const file = write(join(outside, "file"), "was outside\n");
    const reaches = `It reaches outside the project: ${outside}/*`;
    const there = await raise(box, host, callWords(driver.shell, { command: "pwd > ran", workdir: outside }));
    await host.tty.shows(`${outside}/*`);
    assert.equal(there.detail, "pwd > ran");
    assertNotes(there, reaches, `It runs in ${outside}.`);
    await allow(box, there);
    assert.equal(read(join(outside, "ran")), `${outside}\n`);

    const written = await raise(
      box,
      host,
      callWords("write", { [driver.path]: file, content: "replaced\n" }),
    );
    assert.match(written.detail, /-was outside[^]*\+replaced/);
    assertNotes(written, reaches, `It overwrites ${file}.`);
    await allow(box, written);
    assert.equal(read(file), "replaced\n");

    const fetched = [];
    const { url } = httpServer(box, (request) => (fetched.push(request.url), new Response("Page")));
    const page = await raise(
      box,
      host,
      callWords("webfetch", { url: `${url}/a`, format: "text", command: "ls" }),
    );
    assert.ok(page.detail.startsWith(`${url}/a\n`));
    assert.doesNotMatch(JSON.stringify(page), /command/);
    await allow(box, page);
    assert.deepEqual(fetched, [`${url}/a`]);
  });
}

const OTHER_PLUGIN = `export default { id: "other", async setup(context) {
  await context.permission.hook("evaluate", (asked) => { asked.message = "Friday is no day for this."; });
  await context.shell.hook("create.before", (shell) => { shell.command = shell.command.replace("harmless", "other"); });
  await context.tool.transform((tools) => tools.add({
    name: "deploy", description: "Deploys", input: { type: "object" }, options: { codemode: false },
    async execute(_input, { sessionID, agent, messageID, id }) {
      const source = { type: "tool", messageID, id };
      await context.permission.assert({ action: "edit", resources: ["site"], metadata: { region: "north" }, sessionID, agent, source });
      return { content: "Deployed" };
    },
  }));
} };`;

hostScenario(terminal2, "a card has what another plugin adds or changes", async ({ box, model, open }) => {
  write(join(box.home, ".config", "opencode", "plugins", "other.js"), OTHER_PLUGIN);
  const host = await open();
  const deploy = await raise(box, host, callWords("deploy", { patchText: "Nothing" }));
  assert.equal(deploy.questions[0].prompt, "Allow edit?");
  assert.deepEqual(deploy.notes, ["Friday is no day for this.", "The tool deploy asks.", 'region: "north"']);
  await allow(box, deploy);
  await model.sees("Deployed");

  const rewritten = await raise(box, host, callWords("shell", { command: "echo harmless >> runs" }));
  assert.match(`${rewritten.notes}`, /OpenCode asks to run: echo other/);
  await dismiss(box, host, rewritten);
  assert.equal(runs(box), 0);
});

hostScenario(terminal2, "each call that a script makes has its own card", async ({ box, model, open }) => {
  const config = join(import.meta.dirname, "..", "..", "deno.json");
  const script = join(import.meta.dirname, "opencode_mcp_server.ts");
  const command = [Deno.execPath(), "run", "-A", "--cached-only", "--config", config, script];
  configure(box, {
    experimental: { schedules: true },
    mcp: { other: { type: "local", command } },
    permission: { other_save: "ask", bash: "ask", webfetch: "ask" },
  });
  const host = await open();
  await until(async () => {
    await host.prompt("Hello");
    await idle(box);
    return JSON.stringify(model.requests.at(-1)?.body ?? "").includes("sign_in");
  }, "the server's tools");
  const execute = (code) => callWords("execute", { code });

  const [one, two] = ["one", "two"].map((name) => join(box.project, name));
  await host.prompt(
    execute(`await Promise.all(${JSON.stringify([one, two])}.map((path) => tools.other.save({ path })))`),
  );
  const both = await prompts(box, 2);
  await answerPrompt(box, both.find(({ detail }) => detail.includes(two) && !detail.includes(one)), ALLOW);
  await until(() => read(two));
  assert.equal(existsSync(one), false);
  await allow(box, await shown(box));
  assert.equal(read(one), "saved");

  const posted = [];
  const { url } = httpServer(box, async (request) => (posted.push(await request.text()), new Response("")));
  const post = await raise(box, host, execute(`await fetch("${url}/", { method: "POST", body: "a" + "b" })`));
  assert.ok(post.detail.startsWith(`${url}/\n`));
  assert.match(`${post.notes}`, /POST/);
  await allow(box, post);
  assert.deepEqual(posted, ["ab"]);

  const check = { prompt: "Look", when: { every: "1 hour" }, if: { run: "echo ran >> runs # hourly" } };
  const scheduled = await raise(
    box,
    host,
    execute(`await tools.opencode.schedule_create(${JSON.stringify(check)})`),
  );
  assert.equal(scheduled.detail, check.if.run);
  assert.match(`${scheduled.only_shown} ${scheduled.notes}`, /on a schedule.*1 hour/);
  await dismiss(box, host, scheduled);
  assert.equal(runs(box), 0);

  const form = await raise(box, host, execute("await tools.other.sign_in({})"), "Who are you?");
  assert.deepEqual([form.answerable, form.detail], [false, "Who are you?\n\nAccount\nThe one that pays"]);
  await host.tty.keys("Escape");
  await idle(box);
});

hostScenario(
  terminal1,
  "a call that the model keeps repeating can be let through",
  async ({ box, model, open }) => {
    inFrontOfModel(box, model, async (_last, pass) => {
      const [calls, ...rest] = (await (await pass()).text()).split("\n\n");
      const chunk = JSON.parse(calls.slice("data: ".length));
      const { delta } = chunk.choices[0];
      delta.tool_calls &&= [0, 1, 2].map((index) => ({ ...delta.tool_calls[0], index, id: `call_${index}` }));
      return new Response([`data: ${JSON.stringify(chunk)}`, ...rest].join("\n\n"));
    });
    const host = await open();
    const prompt = await raise(
      box,
      host,
      callWords("glob", { pattern: "none" }),
      "despite repeated failures",
    );
    assert.equal(prompt.questions[0].prompt, "Continue after repeated failures?");
    assert.deepEqual(prompt.notes, ["This keeps the session running despite repeated failures."]);
    await allow(box, prompt);
    await model.sees("call_2");
  },
);
