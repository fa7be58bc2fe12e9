import { type Host, TOOLS_ONLY } from "../host.ts";

export const gemini: Host = {
  id: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  // It cuts a result at 40,000 characters.
  limits: { result: { bytes: 30_000 } },
  version: { tested: "0.72.0" },
  abilities: TOOLS_ONLY,
  loadSetup: () => import("./setup.ts"),
};
