import { join } from "node:path";
import { adapterSetup } from "../adapter_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = adapterSetup({
  folder: () => join(settingsFolder("XDG_CONFIG_HOME", ".config"), "opencode"),
  asset: "opencode",
  owned: "plugins/inbox.js",
});
