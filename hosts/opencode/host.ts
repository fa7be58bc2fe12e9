import type { Host } from "../host.ts";

export const openCode: Host = {
  id: "opencode",
  title: "OpenCode",
  program: "opencode",
  // It cuts a result at 50 KB or 2,000 lines.
  limits: { result: { bytes: 40_000, lines: 1_800 } },
  version: { tested: "1.19.5" },
  abilities: {
    prompts: { question: "answer", permission: "answer" },
    controls: ["interrupt", "steps", "commands"],
    resume: ["opencode", "-s"],
  },
  opening: async (usual, cwd) => (await import("./opening.ts")).opening(openCode, usual, cwd),
  loadSetup: () => import("./setup.ts"),
};
