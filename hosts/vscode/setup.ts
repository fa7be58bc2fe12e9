import { join } from "node:path";
import { appSettingsDir } from "../../system/folders.ts";
import { jsonEntrySetup } from "../json_entry.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = jsonEntrySetup({
  path: () => join(appSettingsDir(), "Code", "User", "mcp.json"),
  servers: "servers",
  fields: { type: "stdio" },
});
