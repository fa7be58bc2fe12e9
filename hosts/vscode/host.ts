import { type Host, TOOLS_ONLY } from "../host.ts";

export const vsCode: Host = {
  id: "vscode",
  title: "VS Code",
  program: "code",
  clientName: "Visual Studio Code",
  abilities: TOOLS_ONLY,
  loadSetup: () => import("./setup.ts"),
};
