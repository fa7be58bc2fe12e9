import { join } from "node:path";
import { homeDir } from "../../system/folders.ts";
import { jsonEntrySetup } from "../json_entry.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = jsonEntrySetup({
  path: () => join(homeDir(), ".cursor", "mcp.json"),
  servers: "mcpServers",
});
