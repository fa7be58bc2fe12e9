import { type Host, TOOLS_ONLY } from "../host.ts";

export const cursor: Host = {
  id: "cursor",
  title: "Cursor",
  program: "cursor",
  abilities: TOOLS_ONLY,
  loadSetup: () => import("./setup.ts"),
};
