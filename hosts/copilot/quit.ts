/** Copilot sends no event when the person leaves a session. It ends the extension with SIGTERM, which a crash does not. */
import process from "node:process";
import { setImmediate } from "node:timers";
import type { ShimClient } from "../shim_client.ts";
import type { Session } from "./api.ts";

/** The agent's tool that restarts every extension, and so sends the same signal. */
const RELOAD = "extensions_reload";

export function followQuit(session: Session, shim: ShimClient): void {
  const reloads = new Set<string>();
  session.on("tool.execution_start", ({ data }) => data.toolName === RELOAD && reloads.add(data.toolCallId));
  session.on("tool.execution_complete", ({ data }) => reloads.delete(data.toolCallId));
  process.once("SIGTERM", () => {
    if (!reloads.size) shim.tell(session.sessionId, "quit");
    // Copilot waits for this process, so it leaves the storing to the shim.
    setImmediate(() => process.exit());
  });
}
