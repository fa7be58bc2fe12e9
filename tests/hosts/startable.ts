/**
 * The real hosts as Inbox starts them: on the PATH of the person's profile, which also leads them to the scripted model. Each is a
 * driver for `hostScenario`. Elsewhere, call its `prepare(box, model)`, then connect its `host`.
 */
import { join } from "node:path";
import { shellLine } from "../../core/text.ts";
import { write } from "../support/files.ts";
import { prepareStarts } from "../support/starts.ts";
import { copilot, copilotEnv } from "./copilot.ts";
import { claudeEnv, codex, piProvider } from "./drivers.ts";
import { NODE, PROGRAMS } from "./install.ts";
import { ownService, prepare as prepareOpenCode } from "./opencode_terminal.ts";

function install(box, name, ...command) {
  write(join(box.bin, name), `#!/bin/sh\nexec ${shellLine(command)} "$@"\n`, 0o755);
}

export const startedClaude = {
  title: "Claude Code",
  host: "claude-code",
  prepare(box, model) {
    install(box, "claude", PROGRAMS.claude);
    prepareStarts(box, claudeEnv(box, model, "A"));
  },
};

export const startedCodex = {
  title: "Codex",
  host: "codex",
  prepare(box, model) {
    codex.prepare(box, model);
    box.defer(() => this.stopService(box));
    prepareStarts(box);
  },
  stopService: (box) => box.exec([PROGRAMS.codex, "app-server", "daemon", "stop"]).finish(),
};

export const startedPi = {
  title: "Pi",
  host: "pi",
  prepare(box, model) {
    install(box, "pi", NODE, PROGRAMS.pi, ...piProvider(box, model, "A"));
    prepareStarts(box, { PI_OFFLINE: "1" });
  },
};

export const startedOpenCode1 = {
  title: "OpenCode 1",
  host: "opencode",
  prepare(box, model) {
    install(box, "opencode", PROGRAMS.opencode1);
    prepareOpenCode(box, model);
    prepareStarts(box);
  },
};

export const startedOpenCode2 = {
  title: "OpenCode 2",
  host: "opencode",
  prepare(box, model) {
    install(box, "opencode", PROGRAMS.opencode2);
    prepareOpenCode(box, model);
    ownService(box);
    prepareStarts(box);
  },
  stopService: (box) => box.exec([PROGRAMS.opencode2, "service", "stop"]).finish(),
};

export const startedCopilot = {
  title: "Copilot CLI",
  host: "copilot",
  prepare(box, model) {
    install(box, "copilot", PROGRAMS.copilot);
    copilot.prepare(box);
    prepareStarts(box, copilotEnv(box, model, "A"));
  },
  /** What it asks in its terminal at each start. Enter agrees, for this time. */
  asks: ["Do you trust", "wants elevated permissions"],
};
