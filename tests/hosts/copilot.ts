// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Copilot CLI in its terminal interface, with Inbox's extension. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { COPILOT_UNPACKED, PROGRAMS } from "./install.ts";

export function copilotEnv(box, model, name) {
  write(join(box.home, ".copilot", "config.json"), JSON.stringify({ trustedFolders: [box.project] }));
  return {
    ...COPILOT_UNPACKED,
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${model.url(name)}/v1`,
    COPILOT_PROVIDER_API_KEY: "test",
    COPILOT_MODEL: "m",
  };
}

export const copilot = {
  title: "Copilot CLI",
  host: "copilot",
  prepare: (box) => write(join(box.home, ".copilot", "settings.json"), '{ "experimental": true }'),
  async open(box, model, name, earlier) {
    const session = earlier?.session ?? crypto.randomUUID();
    const tty = await terminal(box, [PROGRAMS.copilot, earlier ? "--resume" : "--session-id", session], {
      env: copilotEnv(box, model, name),
    });
    const shows = async (pattern) => pattern.test(await tty.screen());
    async function consent() {
      await tty.shows("wants elevated permissions");
      await tty.keys("Enter");
      await until(async () => !await shows(/wants elevated permissions/));
    }
    async function prompt(text) {
      await tty.paste(text);
      await until(() => shows(/─\n❯ \S/), "the text in the box");
      await tty.keys("Enter");
      await until(async () => !await shows(/─\n❯ \S/), "the box to be empty");
    }
    const idle = () => until(() => shows(/─\n❯\s*\n─+\n.*\? help/), "Copilot to be idle");
    if (existsSync(join(box.home, ".copilot", "extensions", "inbox"))) await consent();
    await idle();
    return {
      tty,
      session,
      pid: tty.pid,
      prompt,
      idle,
      consent,
      async interrupt() {
        await tty.keys("Escape");
        await tty.shows("esc again");
        await tty.keys("Escape");
        // Copilot puts the stopped prompt back into its box.
        await until(() => shows(/─\n❯ \S/), "the text in the box");
        await tty.keys("C-u");
      },
      /** Presses a key at a dialog, once that is drawn. */
      press: (key) => tty.shows("esc to cancel").then(() => tty.keys(key)),
      clear: () => prompt("/clear").then(consent),
      close: () => tty.close(),
    };
  },
};
