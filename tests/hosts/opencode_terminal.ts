/** Both OpenCodes in their terminal interfaces. */
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { freePort, httpServer } from "../support/net.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { OPENCODE_OFFLINE, openCodeConfig } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { shown } from "./person.ts";

export const configFile = (box) => join(box.home, ".config", "opencode", "opencode.json");

/** The config is the global one, since version 2's background service reads that too. */
export function prepare(box, model) {
  write(
    configFile(box),
    JSON.stringify({ ...openCodeConfig(model, "A"), permission: { bash: "ask", edit: "ask" } }),
  );
  Object.assign(box.env, OPENCODE_OFFLINE);
}

export function configure(box, settings) {
  write(configFile(box), JSON.stringify({ ...JSON.parse(read(configFile(box))), ...settings }));
}

/** Has `answer` take each request in the model's place. It is given the last message, and a way to pass the request on. */
export function inFrontOfModel(box, model, answer) {
  const { url } = httpServer(box, async (request) => {
    const body = await request.text();
    const pass = () => fetch(model.url("A") + new URL(request.url).pathname, { method: "POST", body });
    return answer(JSON.stringify(JSON.parse(body).messages.at(-1)), pass);
  });
  configure(box, openCodeConfig({ url: () => url }));
}

/** Has the model call a tool, and returns the prompt once the terminal has its dialog too. */
export async function raise(box, host, words, onScreen = "Allow once") {
  await host.prompt(words);
  await host.tty.shows(onScreen);
  return shown(box);
}

/** Test files run at the same time on one network, where two services would both want the default port. */
export function ownService(box) {
  const file = join(box.home, ".config", "opencode", "service.json");
  if (read(file)) return;
  write(file, JSON.stringify({ port: freePort() }));
  box.defer(() => box.exec([PROGRAMS.opencode2, "service", "stop"]).finish());
}

function driver(title, argv, more) {
  return {
    title,
    host: "opencode",
    prepare,
    async open(box, model, _name, earlier) {
      if (more.service) ownService(box);
      const tty = await terminal(box, [...argv, ...earlier ? ["-s", earlier.session] : []]);
      await tty.shows(earlier?.onScreen ?? "Ask anything");
      return {
        tty,
        /** Types one line just as it is, which a paste is not, and waits for its request to the model. */
        async type(line) {
          const before = model.requests.length;
          // Keys are lost for a moment after a dialog has closed.
          await until(async () => {
            await tty.keys("C-u");
            await tty.keys("-l", line);
            return until(async () => (await tty.screen()).includes(line), line, 3_000).catch(() => false);
          }, `"${line}" to be typed`);
          await until(async () => {
            await tty.keys("Enter");
            return until(() => model.requests.length > before, "a request", 1_000).catch(() => false);
          }, "the line to go in");
        },
        async command(name, description) {
          await tty.keys("-l", name);
          await tty.shows(description);
          await tty.keys("Enter");
        },
        async interrupt() {
          await tty.shows("interrupt");
          await tty.keys("Escape");
          await tty.shows("again to interrupt");
          await tty.keys("Escape");
        },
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

const VERSION_2 = { shell: "shell", patch: "patch", subagent: ["subagent", "agent"], path: "path" };

export const terminal1 = driver("OpenCode 1", [PROGRAMS.opencode1], {
  shell: "bash",
  patch: "apply_patch",
  subagent: ["task", "subagent_type"],
  path: "filePath",
});
export const terminal2 = driver("OpenCode 2", [PROGRAMS.opencode2], { ...VERSION_2, service: true });
export const standalone2 = driver("OpenCode 2, standalone", [PROGRAMS.opencode2, "--standalone"], VERSION_2);
