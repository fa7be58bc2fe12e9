import type { Host } from "../host.ts";
import { codexHost } from "./queue.ts";

export const codex: Host = {
  id: "codex",
  title: "Codex",
  program: "codex",
  wakeHost: codexHost,
  loadSetup: () => import("./setup.ts"),
};
