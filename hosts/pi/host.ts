import type { Host } from "../host.ts";

export const pi: Host = {
  id: "pi",
  title: "Pi",
  program: "pi",
  // Its own tools stop at 50 KB or 2,000 lines, and it asks the same of an extension's.
  limits: { result: { bytes: 40_000, lines: 1_800 } },
  version: { tested: "1.10.0" },
  abilities: {
    prompts: { question: "show" },
    controls: ["interrupt", "steps", "commands"],
    resume: ["pi", "--session"],
  },
  loadSetup: () => import("./setup.ts"),
};
