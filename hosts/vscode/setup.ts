import { join } from "node:path";
import { homeDir } from "../../system/folders.ts";
import { jsonEntrySetup } from "../json_entry.ts";
import { settingsFolder, type Setup } from "../setup.ts";

/** Where desktop programs keep their settings. */
function appSettingsDir(): string {
  if (Deno.build.os === "darwin") return join(homeDir(), "Library", "Application Support");
  if (Deno.build.os === "windows") return settingsFolder("APPDATA", "AppData", "Roaming");
  return settingsFolder("XDG_CONFIG_HOME", ".config");
}

export const setup: Setup = jsonEntrySetup({
  path: () => join(appSettingsDir(), "Code", "User", "mcp.json"),
  servers: "servers",
  fields: { type: "stdio" },
});
