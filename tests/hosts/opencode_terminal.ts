/** Both OpenCodes in their terminal interfaces. */
import { join } from "node:path";
import { httpServer } from "../support/net.ts";
import { until, write } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { PROGRAMS } from "./install.ts";

/** In front of the model. With TWICE in the prompt, it makes the model's call a second time, with "2nd" for "1st". */
function doubling(box, model) {
  return httpServer(box, async (request) => {
    const body = await request.text();
    const response = await fetch(model.url("A") + new URL(request.url).pathname, { method: "POST", body });
    if (!body.includes("TWICE")) return response;
    const text = (await response.text()).replace(/"tool_calls":\[(.*?"\}\})\]/, (_, call) => {
      const second = call.replace('"index":0', '"index":1').replace("id_", "id_2").replace("1st", "2nd");
      return `"tool_calls":[${call},${second}]`;
    });
    return new Response(text, { headers: { "content-type": "text/event-stream" } });
  }).url;
}

/** The config is the global one, since version 2's background service reads that too. */
export function prepare(box, model) {
  const options = { baseURL: `${doubling(box, model)}/v1`, apiKey: "test" };
  const provider = { fake: { npm: "@ai-sdk/openai-compatible", options, models: { m: { name: "m" } } } };
  write(
    join(box.home, ".config", "opencode", "opencode.json"),
    JSON.stringify({ model: "fake/m", provider, permission: { bash: "ask", edit: "ask" } }),
  );
  Object.assign(box.env, {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    npm_config_offline: "true",
  });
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
