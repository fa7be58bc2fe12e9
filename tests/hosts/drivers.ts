// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/**
 * How each real host is started and typed into. `open` gives one process on a session: a new one, or
 * the one that an earlier process names.
 */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { read, write } from "../support/files.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { copilot } from "./copilot.ts";
import { NODE, PROGRAMS } from "./install.ts";

const json = (path, value) => write(path, JSON.stringify(value));
const sendLine = (child, message) => child.write(`${JSON.stringify(message)}\n`);

/** What a driver with a child process has in common. */
function running(child, more) {
  return { child, pid: child.pid, close: () => (child.kill("SIGTERM"), child.process.status), ...more };
}

export function piProvider(box, model, name) {
  const path = join(box.home, ".pi", "agent", "models.json");
  const provider = {
    baseUrl: `${model.url(name)}/v1`,
    api: "openai-completions",
    apiKey: "test",
    models: [{ id: "m" }],
  };
  json(path, { providers: { ...JSON.parse(read(path) || "{}").providers, [name]: provider } });
  return ["--provider", name, "--model", "m"];
}

export const pi = {
  title: "Pi",
  host: "pi",
  once: (box, model, prompt) =>
    box.exec([NODE, PROGRAMS.pi, ...piProvider(box, model, "A"), "-p", prompt], { env: { PI_OFFLINE: "1" } }),
  async open(box, model, name, earlier?) {
    const child = box.exec(
      [
        NODE,
        PROGRAMS.pi,
        "--mode",
        "rpc",
        ...piProvider(box, model, name),
        ...(earlier ? ["--session", earlier.session] : []),
      ],
      { env: { PI_OFFLINE: "1" } },
    );
    async function rpc(message) {
      const id = crypto.randomUUID();
      await sendLine(child, { id, ...message });
      const response = await until(
        () => child.messages.find((each) => each.id === id),
        `Pi's ${message.type}`,
      );
      assert.ok(response.success, response.error);
      return response.data;
    }
    const { sessionFile } = await rpc({ type: "get_state" });
    return running(child, {
      session: sessionFile,
      prompt: (message) => rpc({ type: "prompt", message, streamingBehavior: "followUp" }),
      idle: () => until(async () => !(await rpc({ type: "get_state" })).isStreaming),
      clear: () => rpc({ type: "new_session" }),
    });
  },
};

export function openCodeConfig(model, name) {
  const options = { baseURL: `${model.url(name)}/v1`, apiKey: "test" };
  const provider = { fake: { npm: "@ai-sdk/openai-compatible", options, models: { m: { name: "m" } } } };
  return { model: "fake/m", provider };
}

export const OPENCODE_OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  npm_config_offline: "true",
};

function openCodeEnv(box, model, name) {
  // Each server has its own file, so that the model can tell them apart.
  const config = json(join(box.root, `opencode-${name}.json`), openCodeConfig(model, name));
  return { OPENCODE_CONFIG: config, ...OPENCODE_OFFLINE };
}

async function openCodeServer(box, model, name, program) {
  const child = box.exec([program, "serve", "--hostname", "127.0.0.1", "--port", "0"], {
    env: { ...openCodeEnv(box, model, name), OPENCODE_SERVER_PASSWORD: "test" },
  });
  const base = await until(
    () => /http:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(child.stdout + child.stderr)?.[0],
    "OpenCode to listen",
  );
  async function api(path, body) {
    const response = await fetch(base + path, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Basic ${btoa("opencode:test")}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, `${path}: ${text}`);
    return text && JSON.parse(text);
  }
  return { child, api };
}

export const opencode1 = {
  title: "OpenCode 1",
  host: "opencode",
  once: (box, model, prompt) =>
    box.exec([PROGRAMS.opencode1, "run", prompt], { env: openCodeEnv(box, model, "A") }),
  async open(box, model, name, earlier) {
    const { child, api } = await openCodeServer(box, model, name, PROGRAMS.opencode1);
    const session = earlier?.session ?? (await api("/session", { title: "t" })).id;
    return running(child, {
      session,
      api,
      prompt: (text, more) =>
        api(`/session/${session}/prompt_async`, { parts: [{ type: "text", text }], ...more }),
      idle: () => until(async () => ((await api("/session/status"))[session]?.type ?? "idle") === "idle"),
    });
  },
};

export const opencode2 = {
  title: "OpenCode 2",
  host: "opencode",
  once: (box, model, prompt) =>
    box.exec([PROGRAMS.opencode2, "run", "--standalone", prompt], { env: openCodeEnv(box, model, "A") }),
  async open(box, model, name, earlier) {
    const { child, api } = await openCodeServer(box, model, name, PROGRAMS.opencode2);
    const session = earlier?.session ??
      (await api("/api/session", { title: "t", location: { directory: box.project } })).data.id;
    return running(child, {
      session,
      api,
      prompt: (text) => api(`/api/session/${session}/prompt`, { text }),
      idle: () => api(`/api/experimental/session/${session}/wait`, {}),
    });
  },
};

export function claudeEnv(box, model, name) {
  json(join(box.home, ".claude.json"), {
    hasCompletedOnboarding: true,
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  });
  return {
    ANTHROPIC_BASE_URL: model.url(name),
    ANTHROPIC_AUTH_TOKEN: "test",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

export const claude = {
  title: "Claude Code",
  host: "claude-code",
  once: (box, model, prompt) =>
    box.exec([PROGRAMS.claude, "--permission-mode", "default", "-p", prompt], {
      env: claudeEnv(box, model, "A"),
    }),
  open(box, model, name, earlier) {
    const session = earlier?.session ?? crypto.randomUUID();
    const child = box.exec([
      ...[
        PROGRAMS.claude,
        "-p",
        "--input-format",
        "stream-json",
        "--output-format",
        "stream-json",
        "--verbose",
      ],
      ...["--permission-mode", "default", earlier ? "--resume" : "--session-id", session],
    ], { env: claudeEnv(box, model, name) });
    const prompt = (content) => sendLine(child, { type: "user", message: { role: "user", content } });
    return running(child, {
      session,
      prompt,
      idle: () =>
        until(() =>
          child.messages.findLastIndex(({ type }) => type === "result") >=
            child.messages.findLastIndex(({ type }) => type === "assistant")
        ),
      clear: () => prompt("/clear"),
    });
  },
};

const CODEX_MODEL = "gpt-6.3-astra";

/** With a made-up model name Codex shows every tool, which it does not with one of its own. */
export const codex = {
  title: "Codex",
  host: "codex",
  flags: ["--no-daemon"],
  once: (box, _model, prompt) => box.exec([PROGRAMS.codex, "exec", prompt]),
  prepare(box, model) {
    box.env.PATH = `${dirname(PROGRAMS.codex)}:${box.env.PATH}`;
    box.env.FAKE_KEY = "test";
    // The daemon's updater is a process of its own, which would outlive the daemon and look for releases.
    json(join(box.home, ".codex", "app-server-daemon", "settings.json"), {
      updater: { autoUpdateEnabled: false },
    });
    write(
      join(box.home, ".codex", "config.toml"),
      `model = "${CODEX_MODEL}"
model_provider = "fake"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
apps = false
[model_providers.fake]
name = "fake"
base_url = "${model.url("A")}/v1"
wire_api = "responses"
env_key = "FAKE_KEY"
[projects."${box.project}"]
trust_level = "trusted"
`,
    );
  },
  async open(box, _model, _name, earlier) {
    const tty = await terminal(box, [
      PROGRAMS.codex,
      ...this.flags,
      ...(earlier ? ["resume", "--last"] : []),
    ]);
    await until(async () => (await tty.screen()).toLowerCase().includes(CODEX_MODEL), "Codex to start");
    return {
      pid: tty.pid,
      tty,
      async prompt(text) {
        await tty.paste(text);
        await tty.shows(text.split(" ").at(-1).slice(0, 12));
        await tty.keys("Enter");
      },
      idle: () => until(async () => !/esc to interrupt/.test(await tty.screen())),
      close: () => tty.close(),
    };
  },
};

/** As a plain `codex` runs: the session and its shim live in a daemon, which outlasts the terminal. */
export const codexDaemon = {
  ...codex,
  title: "Codex with its daemon",
  flags: [],
  async open(box, ...rest) {
    const host = await codex.open.call(this, box, ...rest);
    const stopDaemon = () => box.exec([PROGRAMS.codex, "app-server", "daemon", "stop"]).finish();
    box.defer(stopDaemon);
    return { ...host, close: () => host.close().then(stopDaemon) };
  },
};

export const DRIVERS = [pi, opencode1, opencode2, claude, codex, codexDaemon, copilot];
