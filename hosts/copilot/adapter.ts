/** Copilot CLI's extension. It is a process of its own, for one session. */
import process from "node:process";
import { nodeChild } from "../node_child.ts";
import { resultText, ShimClient, TOOL_PREFIX } from "../shim_client.ts";
import { tmuxPane } from "../tmux_pane.ts";
import type { Sdk, Session, Tool } from "./api.ts";
import { copilotControls } from "./controls.ts";
import { followDialogs } from "./dialogs.ts";
import { followQuit } from "./quit.ts";
import { followSteps } from "./steps.ts";
import { Turns } from "./turns.ts";
import { followUsage } from "./usage.ts";

/** Copilot supplies this module. As a variable, its name is left alone by the bundler. */
const SDK = "@github/copilot-sdk/extension";

let cwd = process.cwd();

const shim: ShimClient = new ShimClient({
  ...nodeChild,
  ...copilotControls(() => session, () => cwd),
  hostId: "copilot",
  async put(wake) {
    if (!wake.now && (await session.rpc.metadata.isProcessing()).processing) return "busy";
    const arrival = shim.expect(wake);
    await session.send({ prompt: wake.text, mode: wake.now ? "immediate" : "enqueue" });
    return arrival;
  },
  find: async ({ reply_id }) =>
    (await session.getEvents()).some(({ type, data }) =>
      type === "user.message" && data.content.includes(reply_id)
    ),
});

let tools: Tool[] = [];
await shim.registerTools((specs) => {
  tools = specs.map(({ name, description, inputSchema }) => ({
    name: TOOL_PREFIX + name,
    description,
    parameters: inputSchema,
    skipPermission: true,
    defer: "never",
    async handler(input, { signal }) {
      const result = await shim.call(name, input, { session: session.sessionId, cwd, signal });
      return { textResultForLlm: resultText(result), resultType: result.isError ? "failure" : "success" };
    },
  }));
});
const lacks = tools.length
  ? undefined
  : "Inbox started too slowly to give Copilot its tools. Restart Copilot.";

const { joinSession }: Sdk = await import(SDK);
const session: Session = await joinSession({
  tools,
  systemMessage: { mode: "append", content: await shim.instructionsFor("", cwd) },
  // Without a handler, Copilot keeps its permissions from the extension. This one leaves each to the terminal.
  onPermissionRequest: () => ({ kind: "no-result" }),
});
const { sessionId } = session;

const turns = new Turns(session, shim);
session.on("session.title_changed", ({ data: { title } }) => shim.describe(sessionId, { title }));
session.on("session.context_changed", ({ agentId, data }) => agentId || shim.move(sessionId, cwd = data.cwd));
followDialogs(session, shim, () => cwd);
followQuit(session, shim);
followSteps(session, shim);

const { workingDirectory, summary, selectedModel } = await session.rpc.metadata.snapshot();
cwd = workingDirectory;
// Only the terminal interface draws canvases. Nothing else that an extension is told differs under `copilot -p`.
const attended = session.capabilities.ui?.canvases === true;
shim.describe(sessionId, {
  cwd,
  title: summary,
  attended,
  without: attended ? [] : ["commands"],
  steers: true,
  lacks,
  tmux: tmuxPane(),
});
shim.tell(sessionId, "start");
followUsage(session, shim, selectedModel);
await turns.catchUp();
