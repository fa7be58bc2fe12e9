import type { Host } from "../host.ts";

export const claudeCode: Host = {
  id: "claude-code",
  title: "Claude Code",
  program: "claude",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  // It turns a 65 KB result into a preview, and ends a mod's hook at 40 s with a false permission error.
  limits: { result: { bytes: 40_000 }, callSeconds: 35 },
  // The mod needs `$.process.open`.
  version: { tested: "2.1.358", least: "2.1.350" },
  abilities: {
    prompts: { question: "answer", permission: "answer", plan: "answer" },
    controls: ["interrupt", "steps", "commands", "allow_session"],
    resume: ["claude", "--resume"],
  },
  loadSetup: () => import("./setup.ts"),
};
