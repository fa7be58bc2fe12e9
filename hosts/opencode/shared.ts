import type { Platform } from "../shim_client.ts";
import { nodeChild } from "../node_child.ts";

export const openCode: Omit<Platform, "put" | "find"> = {
  ...nodeChild,
  info: { name: "opencode", title: "OpenCode" },
};
