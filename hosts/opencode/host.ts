import type { Host } from "../host.ts";

export const openCode: Host = {
  id: "opencode",
  title: "OpenCode",
  program: "opencode",
  loadSetup: () => import("./setup.ts"),
};
