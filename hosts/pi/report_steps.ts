/** The steps of a Pi turn. Pi awaits each handler, so these only write to the shim. */
import { randomUUID } from "node:crypto";
import type { ShimClient } from "../shim_client.ts";
import { toolStep } from "../step_title.ts";
import { type Pi, sessionOf, textIn } from "./api.ts";

export function reportSteps(pi: Pi, shim: ShimClient): void {
  pi.on("message_end", ({ message }, context) => {
    const output = message?.stopReason === "toolUse" && textIn(message);
    if (output) shim.step(sessionOf(context), { id: randomUUID(), output, state: "done" });
  });
  pi.on("tool_execution_start", ({ toolCallId, toolName, args, parentToolCallId }, context) => {
    if (!parentToolCallId) shim.step(sessionOf(context), toolStep(toolCallId, toolName, args));
  });
  pi.on("tool_execution_end", ({ toolCallId: id, result, isError, parentToolCallId }, context) => {
    if (parentToolCallId) return;
    shim.step(sessionOf(context), { id, output: textIn(result), state: isError ? "failed" : "done" });
  });
}
