import type { Host } from "../host.ts";

export const pi: Host = {
  id: "pi",
  title: "Pi",
  program: "pi",
  loadSetup: () => import("./setup.ts"),
};
