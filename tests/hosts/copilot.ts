/** Copilot CLI in its terminal interface, with Inbox's extension. */
import { join } from "node:path";
import { until, write } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { PROGRAMS } from "./install.ts";

export function copilotEnv(box, model, name) {
  write(join(box.home, ".copilot", "config.json"), JSON.stringify({ trustedFolders: [box.project] }));
  return {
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
    return { tty, session };
  },
};
