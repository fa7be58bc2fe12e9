import { type Host, TOOLS_ONLY } from "../host.ts";

export const qwen: Host = {
  id: "qwen",
  title: "Qwen Code",
  program: "qwen",
  // It gives the model a result twice, as text and as JSON, and cuts that at 25,000 characters or 1,000 lines.
  limits: { result: { bytes: 10_000, lines: 900 } },
  version: { tested: "0.24.4" },
  abilities: TOOLS_ONLY,
  loadSetup: () => import("./setup.ts"),
};
