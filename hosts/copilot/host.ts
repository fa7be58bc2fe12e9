import type { Host } from "../host.ts";

export const copilot: Host = {
  id: "copilot",
  title: "Copilot CLI",
  program: "copilot",
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  // It moves a long result to a file, and from an MCP server it takes both the text and the JSON.
  limits: { result: { bytes: 9_000 } },
  version: { tested: "1.0.102" },
  abilities: {
    prompts: { question: "answer", permission: "answer", plan: "answer" },
    condition: "with its extension",
    controls: ["interrupt", "steps", "commands", "allow_session"],
    resume: ["copilot", "--resume"],
  },
  loadSetup: () => import("./setup.ts"),
};
