/** Runs the `sh` blocks of the README and the guide as they are written, each page's in order and in a sandbox of its own. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { shellLine } from "../core/text.ts";
import { onPath } from "../system/on_path.ts";
import { fakeHost } from "./support/fake_host.ts";
import { filesIn, read, write } from "./support/files.ts";
import { liveSession, sessionsOf } from "./support/live_session.ts";
import { inEnvOf, otherMachine } from "./support/machines.ts";
import { machineHas } from "./support/needs.ts";
import { httpServer } from "./support/net.ts";
import { QUEUE } from "./support/questions.ts";
import { POSIX, ROOT, scenario } from "./support/sandbox.ts";
import { killStarted } from "./support/starts.ts";
import { terminal } from "./support/terminal.ts";
import { until } from "./support/waiting.ts";

/** The blocks that are not run, by how each begins, with the reason. */
const NOT_RUN = {
  "npx -y deno": "It runs these tests.",
  "npm install -g": "It needs the registry. scripts/shipping_test.ts installs the package.",
  "tailscale serve": "It is another program, and needs an account.",
};

/** What the pages write in place of a thread's id. */
const EXAMPLE_ID = "7k2m";

const program = (path, script) => write(path, `#!/bin/sh\n${script}\n`, 0o755);

/** A reader who goes through a page's blocks. Each call takes the next block, which has to hold the words that it is given. */
function readerOf(box, blocks) {
  function next(words) {
    const block = blocks.shift();
    assert.ok(block?.includes(words), `The next block should have "${words}", and is: ${block}`);
    return ["bash", "-e", "-o", "pipefail", "-c", block.replaceAll(EXAMPLE_ID, reader.id)];
  }
  const reader = {
    id: EXAMPLE_ID,
    /** Returns all that the block prints. */
    async run(words, edit = (word) => word) {
      const { code, stdout, stderr } = await box.exec(next(words).map(edit)).finish();
      assert.equal(code, 0, `${words}: ${stdout}${stderr}`);
      return stdout + stderr;
    },
    /** Runs a block that asks a question, and picks that choice. */
    async answer(words, choice) {
      const running = reader.run(words);
      const picking = until(async () => {
        const { sections } = await box.api("threads");
        return sections.slice(0, 3).flatMap(({ threads }) => threads)[0];
      }, "a question").then(async ({ thread_id }) => {
        const [{ message_id, questions: [{ key, revision }] }] = (await box.thread(thread_id)).messages;
        await box.reply(message_id, "", { questions: [{ key, revision, answer: { selected: [choice] } }] });
      });
      return (await Promise.all([running, picking]))[0];
    },
    inTerminal: (words) => terminal(box, next(words)),
  };
  return reader;
}

const PAGES = {
  async "README.md"(box, { run, answer }) {
    program(join(box.bin, "claude"), "echo 99.0.0");
    await box.start();
    await run("connect claude-code");
    await until(() => box.recorded("opened").length, "the window to open");
    assert.match(await box.ok(["connect"]), /claude-code +connected/);
    assert.match(await answer("inbox ask", "SQS"), /^SQS\n/);
  },

  async "connect.md"(box, { run }) {
    program(join(box.bin, "pi"), "echo 99.0.0");
    const adapter = () => read(join(box.home, ".pi", "agent", "extensions", "inbox.js"));
    await run("connect pi");
    const answering = adapter();
    assert.match(await run("inbox connect"), /pi +connected/);
    assert.match(await run("other"), /"mcp"/);
    await run("--watch-only");
    assert.notEqual(adapter(), answering);
    await run("--answer-prompts");
    assert.equal(adapter(), answering);
    await run("disconnect");
    assert.equal(adapter(), "");
  },

  async "answer.md"(box, reader) {
    await box.start();
    reader.id = (await (await box.direct()).send(QUEUE)).thread_id;
    await reader.run("inbox");
    await box.api("decisions", { project: (await box.rows())[0].project.id, text: "Use tabs" });
    assert.match(await reader.run("decisions"), /Use tabs/);
    const tty = await reader.inTerminal("inbox answer");
    await tty.shows("◆  ");
    await tty.close();
    assert.match(await reader.run("inbox resolve"), /Redis/);
    assert.equal((await box.api("threads")).sections.find(({ id }) => id === "quiet").total, 1);
  },

  async "sessions.md"(box, reader) {
    const host = await fakeHost(box);
    await box.start();
    const session = await liveSession(box, "s/1", { about: { can: ["interrupt"] } });
    await session.startTurn("Paint the shed");
    reader.id = session.conversationId;
    assert.match(await reader.run("inbox agents"), /Paint the shed/);
    const [stopped] = await Promise.all([reader.run("interrupt"), session.next("turn/interrupt", true)]);
    assert.match(stopped, /^Stopped/);
    reader.id = /thread=(\w+)/.exec(await reader.run("inbox start"))[1];
    await until(() => host.wakesWith("Add a backoff"), "the task to arrive");
    assert.equal(host.launches()[0].cwd, join(box.root, "shop.worktrees", "retries"));
    const tty = await reader.inTerminal("attach");
    await tty.shows("leaves it running");
    await tty.close();
    await killStarted(box);
    await until(async () => (await sessionsOf(box)).length === 1, "the session to close");
    await reader.run("resume");
    assert.match(host.launches()[1].args, /^--session /);
  },

  async "review.md"(box, reader) {
    box.git(box.project, "commit", "--allow-empty", "-qm", "First");
    write(join(box.project, "hello.txt"), "Bonjour\n");
    await box.start();
    reader.id = (await liveSession(box)).id;
    assert.equal((await reader.run("inbox changes")).match(/^\+Bonjour$/gm).length, 2);
    assert.match(await reader.answer(":::review", "Approve"), /Answer: Approve/);
  },

  async "machines.md"(box, { run }) {
    const far = otherMachine(box);
    // These stand in for the whole way to the other machine, and lead to a second sandbox.
    for (const name of ["ssh", "docker"]) {
      program(join(box.bin, name), `exec ${shellLine([...inEnvOf(far), ...far.command, "pipe"])}`);
    }
    assert.match(await run("machine list"), /devbox.*connected/);
    assert.match(await run("--program"), /Joined devbox/);
    assert.match(await run("remove"), /Left devbox/);
    assert.match(await run("docker"), /Joined dev\./);
    assert.match(await run("inbox pair"), /^https:\/\/laptop\.example\.ts\.net\/#/m);
    await run("unpair");
  },

  async "notifications.md"(box, { run }) {
    const pushed = [];
    const { url } = httpServer(box, async (request) => (pushed.push(await request.text()), new Response()));
    await run("https://ntfy.sh", (word) => word.replace("https://ntfy.sh", url));
    assert.equal(pushed.length, 1);
    assert.match(await run("--off"), /curl/);
    assert.match((await box.run(["notify"])).stderr, /No notify command/);
  },

  async "scripts.md"(box, { run, answer }) {
    box.git(box.project, "commit", "--allow-empty", "-qm", "First");
    program(join(box.project, "deploy"), "echo Deployed");
    write(join(box.project, "import.log"), "Skipped 12\n");
    await box.start();
    assert.match(await answer("inbox ask", "SQS"), /^Using SQS$/m);
    assert.match(await answer("./deploy", "Yes"), /^Deployed$/m);
    assert.match(await answer("--timeout", "No"), /^Left them running$/m);
    assert.match(await answer("inbox send", "Retry"), /Answer: Retry/);
    assert.match(await run("curl"), /\{"sessions":\[/);
  },

  async "install.md"(box, { run }) {
    await run("completions");
    const { serverSession } = (await box.start()).registry;
    await run("restart");
    assert.notEqual(box.registry.serverSession, serverSession);
    await run("uninstall");
    assert.equal((await box.run(["status"])).code, 1);
  },

  async "troubleshooting.md"(box, { run }) {
    await box.start();
    await run("status");
    const [, key] = /#key=(\w+)/.exec(await run("inbox url"));
    assert.ok(await box.takes(key));
    await run("--reset");
    assert.ok(!await box.takes(key));
    await run("restart");
    await run("--report");
  },
};

const blocksOf = (path) => [...read(path).matchAll(/^ *```sh\r?\n([^]*?)^ *```/gm)].map(([, block]) => block);
const PATHS = [join(ROOT, "README.md"), ...filesIn(join(ROOT, "docs", "guide"))];
const CAN_RUN = POSIX && ["git", "tmux", "curl"].every((name) => machineHas(name, onPath(name)));

for (const path of PATHS) {
  scenario(`the commands in ${basename(path)} do what it says`, async (box) => {
    program(join(box.bin, "inbox"), `exec ${shellLine(box.command)} "$@"`);
    const blocks = blocksOf(path).filter((block) =>
      !Object.keys(NOT_RUN).some((start) => block.startsWith(start))
    );
    await PAGES[basename(path)](box, readerOf(box, blocks));
    assert.deepEqual(blocks, [], "Run these blocks, or name them in NOT_RUN.");
  }, { ignore: !CAN_RUN });
}

Deno.test("each block that is excused is still in the manual", () => {
  const blocks = PATHS.flatMap(blocksOf);
  assert.deepEqual(
    Object.keys(NOT_RUN).filter((start) => !blocks.some((block) => block.startsWith(start))),
    [],
  );
});
