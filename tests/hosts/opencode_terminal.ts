/** Both OpenCodes in their terminal interfaces. */
import { join } from "node:path";
import { write } from "../support/files.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { OPENCODE_OFFLINE, openCodeConfig } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";

/** The config is the global one, since version 2's background service reads that too. */
export function prepare(box, model) {
  write(
    join(box.home, ".config", "opencode", "opencode.json"),
    JSON.stringify({ ...openCodeConfig(model, "A"), permission: { bash: "ask", edit: "ask" } }),
  );
  Object.assign(box.env, OPENCODE_OFFLINE);
}

function driver(title, argv, more) {
  return {
    title,
    host: "opencode",
    prepare,
    async open(box) {
      if (more.service) box.defer(() => box.exec([argv[0], "service", "stop"]).finish());
      const tty = await terminal(box, argv);
      await tty.shows("Ask anything");
      return {
        tty,
        async prompt(text) {
          await tty.paste(`${text}\n.\n.`);
          await tty.shows("[Pasted");
          // Enter does nothing until the interface has loaded its model.
          await until(async () => {
            await tty.keys("Enter");
            return until(async () => !(await tty.screen()).includes("[Pasted"), "an empty line", 1_000).catch(
              () => false,
            );
          }, "the prompt to go in");
        },
      };
    },
    ...more,
  };
}

const VERSION_2 = { shell: "shell", subagent: ["subagent", "agent"], path: "path" };

export const terminal1 = driver("OpenCode 1", [PROGRAMS.opencode1], {
  shell: "bash",
  subagent: ["task", "subagent_type"],
  path: "filePath",
});
export const terminal2 = driver("OpenCode 2", [PROGRAMS.opencode2], { ...VERSION_2, service: true });
export const standalone2 = driver("OpenCode 2, standalone", [PROGRAMS.opencode2, "--standalone"], VERSION_2);
