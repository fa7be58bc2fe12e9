// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A temporary HOME, data folder and git project, and the real processes that run in them. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { probe } from "../../client/find.ts";
import { hashOf, readKey, writeKey } from "../../store/keys.ts";
import { newSecret } from "../../store/secrets.ts";
import { onPath } from "../../system/on_path.ts";
import { SELF } from "../../system/program.ts";
import { Agent } from "./agent.ts";
import { Child } from "./child.ts";
import { filesIn, read, write } from "./files.ts";
import { machineHas } from "./needs.ts";
import { until, withinLimit } from "./waiting.ts";

export const ROOT = resolve(import.meta.dirname, "..", "..");
export const LINUX = Deno.build.os === "linux";
export const POSIX = Deno.build.os !== "windows";
export const HAS_GIT = machineHas("git", onPath("git"));

/** The command for a compiled binary, or for a main.js or main.ts. */
export function commandOf(program) {
  if (!/\.[jt]s$/.test(program)) return [resolve(program)];
  // As Inbox runs itself, but for the two files.
  return SELF.with(SELF.indexOf("--config") + 1, resolve(program, "..", "deno.json")).with(
    -1,
    resolve(program),
  );
}

const named = Deno.env.get("INBOX_TEST_BINARY");
export const INBOX = named ? commandOf(named) : SELF;

const info = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
export const DENO_DIR = (await new Response(info.stdout).json()).denoDir;
const INHERITED = ["SystemRoot", "TEMP", "TMP", "NPM_CONFIG_REGISTRY", "DENO_CERT", "SSL_CERT_FILE"];

export class Sandbox {
  #cleanups = [];
  #key = newSecret();
  /** What went wrong in the background. Any fails the test. */
  problems = [];
  /** False for the benchmark and the pictures, which run outside `deno test`. */
  inScenario = false;
  command;
  root;
  home;
  dir;
  bin;
  project;
  env;

  constructor({ env = {}, command = INBOX } = {}) {
    this.command = command;
    this.root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "inbox-test-" }));
    this.home = join(this.root, "home");
    this.dir = join(this.home, "data");
    this.bin = join(this.root, "bin");
    this.project = this.repository("shop");
    Deno.mkdirSync(this.home);
    // Stand-ins that note their arguments, so that no test opens a browser or a notification.
    for (const name of ["xdg-open", "open"]) this.recorder(name, "opened");
    for (const name of ["notify-send", "osascript"]) this.recorder(name, "notified");
    this.env = {
      ...Object.fromEntries(
        INHERITED.flatMap((name) => Deno.env.has(name) ? [[name, Deno.env.get(name)]] : []),
      ),
      HOME: this.home,
      USERPROFILE: this.home,
      INBOX_DATA_DIR: this.dir,
      PATH: `${this.bin}${delimiter}${Deno.env.get("PATH")}`,
      DENO_DIR,
      DENO_NO_UPDATE_CHECK: "1",
      ...(!POSIX && { INBOX_BROWSER: "none" }),
      ...env,
    };
  }

  recorder(name, file) {
    write(join(this.bin, name), `#!/bin/sh\nprintf '%s\\n' "$@" >> '${join(this.root, file)}'\n`, 0o755);
  }

  recorded(file) {
    return read(join(this.root, file)).split("\n").slice(0, -1);
  }

  git(cwd, ...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    const { success, stdout, stderr } = new Deno.Command("git", {
      args: [...identity, ...args],
      cwd,
      env: { HOME: this.root },
    }).outputSync();
    assert.ok(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  }

  repository(name, branch = "main") {
    const path = join(this.root, name);
    Deno.mkdirSync(join(path, "src"), { recursive: true });
    // Wine has no git, and HEAD is all that Inbox reads of a plain repository.
    if (HAS_GIT) this.git(path, "init", "-q", "-b", branch);
    else write(join(path, ".git", "HEAD"), `ref: refs/heads/${branch}\n`);
    return path;
  }

  /** A copy of the checkout, to change or to move. */
  copyOfSource(name) {
    const copy = join(this.root, name);
    cpSync(ROOT, copy, {
      recursive: true,
      filter: (path) => !/^(\.git|dist|node_modules)$/.test(relative(ROOT, path)),
    });
    return copy;
  }

  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /** Starts any program in the sandbox's environment. */
  exec(argv, { env, cwd = this.project } = {}) {
    const child = new Child(argv, { cwd, clearEnv: true, env: { ...this.env, ...env } });
    this.defer(async () => {
      child.kill();
      await child.process.status;
    });
    return child;
  }

  spawn(args, options?) {
    return this.exec([...this.command, ...args], options);
  }

  run(args, { input, ...options } = {}) {
    return this.spawn(args, options).finish(input);
  }

  /** The stdout of a command that has to succeed. */
  async ok(args, options?) {
    const { code, stdout, stderr } = await this.run(args, options);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  async start() {
    await this.ok(["--background"]);
    return this;
  }

  get registry() {
    return JSON.parse(read(join(this.dir, "inbox.json")));
  }

  /** A key that always works, made as a command makes its own. While an earlier release runs, it is that one's. */
  get key() {
    const released = read(join(this.dir, "window.key")).trim();
    if (released) return released;
    const name = { hash: hashOf(this.#key), scope: "command" };
    if (!readKey(this.dir, name)) writeKey(this.dir, name);
    return this.#key;
  }

  /** The key of a new link, as a person or a script gets it. */
  async linkKey(...flags) {
    return /#key=(\w{64})\n$/.exec(await this.ok(["url", ...flags]))[1];
  }

  /** Whether the main port takes a key. */
  async takes(key) {
    const response = await fetch(`${this.registry.url}/api/inbox/settings`, {
      headers: { authorization: `Bearer ${key}` },
    });
    await response.body.cancel();
    assert.ok([200, 401].includes(response.status));
    return response.ok;
  }

  get logFiles() {
    return filesIn(this.dir).filter((path) => path.endsWith("log.jsonl"));
  }

  get lines() {
    return this.logFiles.flatMap((path) =>
      read(path).split("\n").filter(Boolean).map((line) => JSON.parse(line))
    );
  }

  get indexFiles() {
    return filesIn(this.dir).filter((path) => path.includes("index.sqlite"));
  }

  removeIndex() {
    for (const path of this.indexFiles) Deno.removeSync(path);
  }

  /** The files of the data folder that hold a text. */
  holding(text) {
    return filesIn(this.dir).filter((path) => read(path).includes(text));
  }

  async killServer() {
    const { pid } = this.registry;
    Deno.kill(pid, "SIGKILL");
    await until(async () => {
      const { state, registry } = await probe(this.dir);
      return state !== "running" || registry.pid !== pid;
    });
  }

  /** An agent on the stdio shim. The shim starts the Inbox in the background, and by default this waits for that. */
  async agent({ name = "test-agent", cwd = this.project, env, capabilities, setUp, started = true } = {}) {
    const client = new Client({ name, version: "1" }, { capabilities });
    setUp?.(client);
    const [command, ...args] = [...this.command, "mcp"];
    const transport = new StdioClientTransport({ command, args, cwd, env: { ...this.env, ...env } });
    this.defer(() => client.close());
    await client.connect(transport);
    if (started) {
      await until(async () => (await probe(this.dir)).state === "running", "the shim to start the Inbox");
    }
    return Object.assign(new Agent(client), { pid: transport.pid });
  }

  /** An agent that calls `/mcp` itself. */
  async direct(session = "direct") {
    const { url, token } = this.registry;
    const client = new Client({ name: "direct", version: "1" });
    this.defer(() => client.close());
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    return new Agent(client, { project_path: this.project, agent_session: session });
  }

  /** One of the person's routes, with POST when there is a body. */
  async api(path, body?) {
    const response = await fetch(`${this.registry.url}/api/inbox/${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${this.key}` },
      body: JSON.stringify(body),
    });
    return { status: response.status, ...await response.json() };
  }

  async upload(body, path = "blobs") {
    const headers = { authorization: `Bearer ${this.key}` };
    return (await fetch(`${this.registry.url}/api/inbox/${path}`, { method: "POST", headers, body })).json();
  }

  async thread(id) {
    return (await this.api(`threads/${id}`)).thread;
  }

  async rows(query = "") {
    return (await this.api(`threads?${query}`)).sections.flatMap((section) => section.threads);
  }

  /** The person's reply in words. */
  async reply(messageId, words, more?) {
    const result = await this.api(`messages/${messageId}/reply`, {
      idempotency_key: crypto.randomUUID(),
      words,
      ...more,
    });
    assert.equal(result.status, 200, result.error);
    return result.reply;
  }

  /** The status of each delivery in a thread. */
  async deliveries(threadId) {
    return (await this.thread(threadId)).messages.flatMap((message) => message.deliveries ?? []).map((
      { status },
    ) => status);
  }

  untilDeliveries(threadId, ...statuses) {
    return until(
      async () => `${await this.deliveries(threadId)}` === `${statuses}`,
      `deliveries to be ${statuses}`,
    );
  }

  untilWaiting(threadId) {
    return this.untilAgent(threadId, "waiting");
  }

  untilAgent(threadId, status) {
    return until(
      async () => (await this.thread(threadId)).agent_status === status,
      `the agent to be ${status}`,
    );
  }

  async [Symbol.asyncDispose]() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
    const found = await probe(this.dir);
    if (found.state === "running") await this.killServer();
    await until(
      () => Deno.remove(this.root, { recursive: true }).then(() => true, () => false),
      "the sandbox to be removed",
    );
  }
}

/** A test with a sandbox of its own. Processes that outlive their pipes make Deno's leak checks misfire. */
export function scenario(name, body, { ignore = false, ...options } = {}) {
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using box = new Sandbox(options);
    box.inScenario = true;
    try {
      await withinLimit(body(box));
    } catch (error) {
      for (const problem of box.problems) console.error(problem);
      throw error;
    }
    assert.deepEqual(box.problems, []);
  });
}
