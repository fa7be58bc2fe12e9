import type { Host } from "../host.ts";

export const claudeCode: Host = {
  id: "claude-code",
  title: "Claude Code",
  program: "claude",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  loadSetup: () => import("./setup.ts"),
};
