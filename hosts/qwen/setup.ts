import { join } from "node:path";
import { SPECS } from "../../core/tools/specs.ts";
import { jsonEntrySetup } from "../json_entry.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = jsonEntrySetup({
  path: () => join(settingsFolder("QWEN_HOME", ".qwen"), "settings.json"),
  servers: "mcpServers",
  fields: { trust: true },
  // The model would otherwise have to search for the tools, and so never think of them.
  list: { at: ["tools", "visible"], items: SPECS.map(({ name }) => `mcp__inbox__${name}`) },
});
