/** Pi's extension. */
import { readFile } from "node:fs/promises";
import { resultText, ShimClient, TOOL_PREFIX } from "../shim_client.ts";
import { nodeChild } from "../node_child.ts";
import { type Context, type Pi, sessionOf } from "./api.ts";
import { piControls } from "./controls.ts";
import { reportSession } from "./report_session.ts";
import { reportSteps } from "./report_steps.ts";
import { reportTurns } from "./report_turns.ts";
import { reportUsage } from "./report_usage.ts";

export default function (pi: Pi): void {
  let current: Context | undefined;
  const { isCommand, ...controls } = piControls(pi, () => current);
  const shim: ShimClient = new ShimClient({
    ...nodeChild,
    ...controls,
    hostId: "pi",
    put(wake) {
      if (!current || sessionOf(current) !== wake.session || !(wake.now || current.isIdle())) {
        return Promise.resolve("busy");
      }
      const arrival = shim.expect(wake);
      pi.sendUserMessage(wake.text, { deliverAs: wake.now ? "steer" : "followUp" });
      return arrival;
    },
    // Search the session's file, since this process's memory lacks the turns that another process has run.
    async find({ reply_id }) {
      const lines = (await readFile(current?.sessionManager.getSessionFile() ?? "", "utf8")).split("\n");
      return lines.some((line) => line.includes(reply_id) && JSON.parse(line).message?.role === "user");
    },
  });

  pi.on("session_start", async (_event, context) => {
    current = context;
    await shim.registerTools((tools) => {
      for (const { name, description, inputSchema } of tools) {
        pi.registerTool({
          name: TOOL_PREFIX + name,
          label: `Inbox: ${name}`,
          description,
          parameters: inputSchema,
          async execute(_id, input, signal, _update, context) {
            const result = await shim.call(name, input, {
              session: sessionOf(context),
              cwd: context.cwd,
              lasting: context.hasUI,
              signal,
            });
            if (result.isError) throw new Error(resultText(result));
            return { content: result.content, details: result.structuredContent };
          },
        });
      }
    });
    if (context.hasUI) shim.tell(sessionOf(context), "start");
  });
  reportSession(pi, shim);
  reportTurns(pi, shim, isCommand);
  reportSteps(pi, shim);
  reportUsage(pi, shim);
  pi.on("before_agent_start", async ({ systemPromptOptions }, context) => {
    const sections = systemPromptOptions?.sections;
    const instructions = await shim.instructionsFor(sessionOf(context), context.cwd);
    if (!sections) {
      shim.describe(sessionOf(context), {
        lacks: "This version of Pi does not take Inbox's instructions for the model.",
      });
    } else if (instructions) sections.inbox = instructions;
  });
  pi.on("message_end", ({ message }, context) => {
    const session = sessionOf(context);
    // Pi stores the message once this handler has returned.
    if (message?.role === "user") setTimeout(() => shim.saw(session, JSON.stringify(message.content)));
  });
  pi.on("session_shutdown", () => {
    current = undefined;
    shim.close();
  });
}
