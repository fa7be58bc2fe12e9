/** The steps of a Copilot turn. */
import type { ShimClient } from "../shim_client.ts";
import { toolStep } from "../step_title.ts";
import { onOwn, type Session } from "./api.ts";

export function followSteps(session: Session, shim: ShimClient): void {
  const { sessionId } = session;
  onOwn(session, "assistant.message", ({ id, data: { content, toolRequests } }) => {
    if (content && toolRequests?.length) shim.step(sessionId, { id, output: content, state: "done" });
  });
  onOwn(session, "tool.execution_start", ({ data }) => {
    shim.step(sessionId, toolStep(data.toolCallId, data.toolName, data.arguments));
  });
  onOwn(session, "tool.execution_complete", ({ data: { toolCallId: id, success, result, error } }) => {
    shim.step(sessionId, {
      id,
      output: error?.message ?? result?.content,
      state: success ? "done" : "failed",
    });
  });
}
