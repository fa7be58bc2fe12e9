import type { Platform } from "../shim_client.ts";
import { nodeChild } from "../node_child.ts";

export const openCode: Omit<Platform, "put" | "find"> = {
  ...nodeChild,
  info: { name: "opencode", title: "OpenCode" },
};

/** A subagent's session ends with its task, so its question belongs to the session at the root. */
export async function rootOf(
  session: string,
  parentOf: (session: string) => Promise<string | undefined>,
): Promise<string> {
  const parent = await parentOf(session).catch(() => undefined);
  return parent ? rootOf(parent, parentOf) : session;
}
